; A door for the tests of launching. It sends the file that its argument names and then a >, and echoes every
; byte until it gets two Qs. When the carrier drops it takes a second, writes SAVED, and ends.
; With -DSTUBBORN it writes SAVED without closing it, and never ends.

        org 100h

        xor dx, dx
        mov ah, 4
        int 14h
        movzx bx, byte [80h]
        mov byte [81h + bx], 0
        mov dx, 82h
        mov ax, 3D00h
        int 21h
        jc ready
        mov bx, ax
        mov dx, text
        mov cx, 4000
        mov ah, 3Fh
        int 21h
        mov cx, ax
        mov di, text
        xor dx, dx
        mov ah, 19h
        int 14h
ready:  xor dx, dx
        mov ax, 100h + ">"
        int 14h
look:   mov ah, 3
        int 14h
        test al, 80h
        jz save
        test ah, 1
        jz look
        mov ah, 2
        int 14h
        push ax
        mov ah, 1
        int 14h
        pop ax
        mov ah, al
        xchg ah, [last]
        cmp ax, "QQ"
        jne look
        ret

save:   mov cx, 18
.pause: hlt
        loop .pause
        mov dx, saved
        mov ah, 3Ch
        int 21h
        mov bx, ax
        mov cx, 5
        mov ah, 40h
        int 21h
%ifdef STUBBORN
.stay:  hlt
        jmp .stay
%endif
        mov ah, 3Eh
        int 21h
        ret

last    db 0
saved   db "SAVED", 0
text:
