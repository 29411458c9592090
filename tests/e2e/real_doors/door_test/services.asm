; Tries the rarer calls of DOS and the FOSSIL, and sends a letter to the caller for each that works.

%macro expect 2                 ; condition, letter
        j%-1 %%failed
        pusha
        xor dx, dx
        mov ax, 0100h + %2
        int 14h
        popa
%%failed:
%endmacro

%macro fossil 1
        mov ax, %1
        int 14h
%endmacro

%macro dos 2
        mov ax, %1
        mov dx, %2
        int 21h
%endmacro

        org 100h

        mov dx, tick
        fossil 1601h
        hlt
        hlt
        hlt
        fossil 1600h
        cmp byte [ticks], 0
        expect ne, "a"
        fossil 1600h
        cmp ax, -1
        expect e, "b"
        xor dx, dx
        xor bx, bx
        fossil 1F00h
        test bl, 1
        expect nz, "c"
        fossil 2100h + "x"
        fossil 2100h + "y"
        fossil 0200h
        fossil 0200h
        cmp al, "y"
        expect e, "d"
        mov dx, application
        fossil 7E85h
        cmp bx, 0185h
        expect e, "e"
        fossil 8500h
        cmp ax, 77
        expect e, "f"
        fossil 7F85h
        cmp bx, 0185h
        expect e, "g"

        dos 3900h, folder
        mov bx, 2
        xor cx, cx
        mov si, made
        dos 6C00h, 10h
        mov bx, ax
        dos 3E00h, 0
        mov di, renamed
        dos 5600h, made
        dos 4100h, renamed
        dos 0F00h, block
        ret

tick:   inc byte [cs:ticks]
        retf

application:
        mov ax, 77
        retf

ticks   db 0
folder  db "MAIL", 0
made    db "NEW.TMP", 0
renamed db "NEW.DAT", 0
block   db 0, "OLD     DAT"
        times 25 db 0
