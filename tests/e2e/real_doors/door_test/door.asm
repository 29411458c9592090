; A door for the tests, which talks through a FOSSIL driver. GAME.CFG has its drop file's path on
; line 1 and its port on line 2. It exits silently if it lacks either file, when Esc is pressed, and when
; the caller hangs up.
; With -DDEMANDING it also needs a record lock, a shell, and LORD's way of opening a file.
; With -DPATCHED_PASCAL it first pauses as a door does that was patched against runtime error 200.
; -DGREETING changes what it shows, and -DEXIT_KEY the key that ends it.

%ifndef GREETING
%define GREETING "Welcome to the test door"
%endif
%ifndef EXIT_KEY
%define EXIT_KEY 27
%endif

        org 100h

        mov dx, optional
        call open
        mov dx, config
        call open
        jc fail
        mov bx, ax
        mov dx, text
        mov cx, 200
        mov ah, 3Fh
        int 21h
        mov di, text
        mov al, 13
        repne scasb
        mov byte [di - 1], 0
        movzx bp, byte [di + 4] ; the digit of COM1
        sub bp, "1"
        mov dx, text
        call open
        jc fail
%ifdef PATCHED_PASCAL
        mov cx, 2000
        call delay
%endif
%ifdef DEMANDING
        mov dx, config
        mov ax, 3D44h
        int 21h
        jc fail
        mov bx, ax
        xor cx, cx
        xor dx, dx
        xor si, si
        mov di, 1
        mov ax, 5C00h
        int 21h
        jc fail
        mov sp, 2000h
        mov bx, 200h
        mov ah, 4Ah
        int 21h
        mov [start + 4], cs
        mov bx, start
        mov dx, shell
        mov ax, 4B00h
        int 21h
        mov dx, made
        call open
        jc fail
%endif
        mov dx, bp
        mov ah, 4
        int 14h
        cmp ax, 1954h
        jne fail
        mov di, greeting
        mov cx, greeting.end - greeting
        mov ah, 19h
        int 14h
echo:   mov ah, 3
        int 14h
        test al, 80h
        jz done
        test ah, 1
        jz echo
        mov ah, 2
        int 14h
        cmp al, EXIT_KEY
        je done
        mov ah, 1
        int 14h
        jmp echo
done:   ret
fail:   mov ax, 4C01h
        int 21h

; Waits CX milliseconds, on a computer 16 times as fast as DOSBox.
delay:  mov ax, [count]
        db 33h, 0D2h            ; XOR DX,DX
        call .loop
        loop delay
        ret
        times 2 nop
.loop:  sub ax, 1
        jc .done
        times 3 nop
        jmp .loop
.done:  ret
count   dw 0FFFFh

open:   mov ax, 3D00h
        int 21h
        ret

greeting db GREETING
.end:
optional db "OPTIONAL.DAT", 0
config   db "GAME.CFG", 0
shell    db "C:\COMMAND.COM", 0
made     db "MADE.TXT", 0
command  db 18, "/C ECHO 1>MADE.TXT", 13
start    dw 0, command, 0, 0, 0, 0, 0
text:
