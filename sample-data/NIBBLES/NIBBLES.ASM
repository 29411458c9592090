; The constants that go with LEVELS.ASM: 1 is easy, 2 medium and 3 hard.
; This is not the game. Copy the values into the nibbles.asm of its source.

levels1	equ	7
levels2	equ	10
levels3	equ	10

lives1	equ	8
lives2	equ	5
lives3	equ	3

apples1	equ	5
apples2	equ	8
apples3	equ	12
