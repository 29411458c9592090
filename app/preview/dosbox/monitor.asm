; MONITOR.COM shows Doorwright the DOS screen of a DOSBox that has no window. Redirecting output
; would miss what programs write straight to video memory, and all of it when a program hangs.
;
;   MONITOR       answers COM1 as a board would, and stays resident. Any byte on COM4 asks for the
;                 screen's 2000 glyphs. When COM4 goes dead Doorwright is gone, so it reboots,
;                 which ends DOSBox.
;   MONITOR END   sends the screen once, then waits for the serial ports to drain.
;
; Build: nasm -o monitor.com monitor.asm

        cpu 186
        org 100h

DATA    equ 2E8h
CONTROL equ DATA + 3
MODEM   equ DATA + 4
STATUS  equ DATA + 5
SIGNALS equ DATA + 6
COM1_MODEM equ 3FCh

        jmp start

old_timer dd 0

timer:  pusha
        mov dx, SIGNALS
        in al, dx
        test al, 30h            ; CTS or DSR
        jnz .alive
        jmp 0FFFFh:0
.alive: mov dx, STATUS
        in al, dx
        test al, 1
        jz .done
        mov dx, DATA
        in al, dx
        call send_screen
.done:  popa
        jmp far [cs:old_timer]

send_screen:
        push ds
        push 0B800h
        pop ds
        xor si, si
.next:  mov dx, STATUS
.wait:  in al, dx
        test al, 20h
        jz .wait
        mov al, [si]
        mov dx, DATA
        out dx, al
        add si, 2
        cmp si, 80 * 25 * 2
        jb .next
        pop ds
        ret

start:  cmp byte [80h], 0
        jne finish
        mov dx, CONTROL         ; 115200 baud, 8N1
        mov al, 80h
        out dx, al
        mov dx, DATA
        mov al, 1
        out dx, al
        inc dx
        mov al, 0
        out dx, al
        mov dx, CONTROL
        mov al, 3
        out dx, al
        mov dx, MODEM
        out dx, al
        mov dx, COM1_MODEM      ; DTR makes DOSBox connect COM1, within 50 ms
        out dx, al
        times 3 hlt
        mov ax, 3508h
        int 21h
        mov [old_timer], bx
        mov [old_timer + 2], es
        mov ax, 2508h
        mov dx, timer
        int 21h
        mov ax, 3100h
        mov dx, (start - $$ + 100h + 15) / 16
        int 21h

finish: cli
        call send_screen
        sti
        hlt
        hlt
        ret
