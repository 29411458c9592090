; Hello Door: a small but real DOS door. It reads its drop file, greets the
; caller by name, echoes keys until Esc, and notes the visit in HELLO.LOG.
;
;   HELLO [path]    path is a DORINFOx.DEF, or a folder with DORINFO1.DEF
;
; It drives COM1 or COM2 itself, so it needs no FOSSIL driver. With COM0 in
; the drop file it uses the DOS screen and keyboard.
;
; Build: nasm -o HELLO.COM HELLO.ASM
;
; With -DSTAND_IN it builds what the sample has in place of other people's
; doors: it says so, whatever its arguments, and leaves at any key. That reads
; C:\SF's drop file, or with -DDROP_FILE_HERE the one in the current folder.

        cpu 186
        org 100h

ESC     equ 27
%define COLOUR(codes) ESC, "[", codes, "m"

; Lines of DORINFOx.DEF
BOARD   equ 1
PORT    equ 4
FIRST   equ 7
LAST    equ 8
ANSI    equ 10
LEVEL   equ 11
MINUTES equ 12

start:  cld
        call read_drop_file
        jc no_drop_file
        call open_port
        mov al, ANSI
        call find_line
        mov al, [si]
        mov [ansi], al
        mov si, greeting
        call show
%ifdef STAND_IN
        call get_key
        mov ax, 4C00h
        int 21h
%endif
.echo:  call get_key
        cmp al, ESC
        je .leave
        call put
        cmp al, 13
        jne .echo
        mov al, 10
        call put
        jmp .echo
.leave: mov si, farewell
        call show
        call write_log
        mov ax, 4C00h
        int 21h

no_drop_file:
        mov dx, complaint
        mov ah, 9
        int 21h
        mov ax, 4C01h
        int 21h

; Reads the drop file into [drop]. Carry if there is none.
read_drop_file:
%ifdef STAND_IN
        mov si, home
%else
        mov si, 81h
%endif
        mov di, path
.copy:  lodsb
        cmp al, 13
        je .copied
        cmp al, " "
        je .copy
        stosb
        jmp .copy
.copied:
        cmp di, path
        je .name
        mov byte [di], 0
        cmp byte [di - 4], "."
        je .open
        mov al, "\"
        cmp [di - 1], al
        je .name
        stosb
.name:  mov si, drop_name
        mov cx, 13
        rep movsb
.open:  mov dx, path
        mov ax, 3D00h
        int 21h
        jc .done
        mov bx, ax
        mov dx, drop
        mov cx, 1024
        mov ah, 3Fh
        int 21h
        jc .done
        mov di, ax
        mov byte [drop + di], 0
        mov ah, 3Eh
        int 21h
.done:  ret

; Points SI at line AL of the drop file, or at its end.
find_line:
        mov si, drop
.line:  dec al
        jz .done
.skip:  cmp byte [si], 0
        je .done
        inc si
        cmp byte [si - 1], 10
        jne .skip
        jmp .line
.done:  ret

; Sets the port that the drop file names to 19200 baud, 8N1.
open_port:
        mov al, PORT
        call find_line
        mov dx, 3F8h
        cmp byte [si + 3], "1"
        je .open
        mov dx, 2F8h
        cmp byte [si + 3], "2"
        jne .local
.open:  mov [uart], dx
        add dx, 3
        mov al, 80h
        out dx, al
        sub dx, 3
        mov al, 6
        out dx, al
        inc dx
        mov al, 0
        out dx, al
        add dx, 2
        mov al, 3
        out dx, al
        inc dx
        out dx, al
.local: ret

; Sends the text at SI, up to a 0. "$" and a number stand for that line of
; the drop file. Escape sequences are left out for a caller without ANSI.
show:   lodsb
        test al, al
        jz .done
        cmp al, "$"
        je .field
        cmp al, ESC
        jne .put
        cmp byte [ansi], "0"
        jne .put
        inc si
.skip:  lodsb
        cmp al, "A"
        jb .skip
        jmp show
.put:   call put
        jmp show
.field: lodsb
        push si
        call find_line
.copy:  lodsb
        cmp al, " "
        jb .copied
        call put
        jmp .copy
.copied:
        pop si
        jmp show
.done:  ret

; Sends AL to the caller, or to DOS's standard output.
put:    pusha
        mov bl, al
        mov dx, [uart]
        test dx, dx
        jz .local
        add dx, 5
.wait:  in al, dx
        test al, 20h
        jz .wait
        sub dx, 5
        mov al, bl
        out dx, al
        popa
        ret
.local: mov dl, bl
        mov ah, 2
        int 21h
        popa
        ret

; Waits for a key and returns it in AL. A caller who hangs up gives Esc.
get_key:
        mov dx, [uart]
        test dx, dx
        jz .local
        add dx, 5
        in al, dx
        test al, 1
        jnz .read
        inc dx
        in al, dx
        test al, 80h
        mov al, ESC
        jz .done
        hlt
        jmp get_key
.read:  sub dx, 5
        in al, dx
.done:  ret
.local: mov ah, 8
        int 21h
        ret

; Makes HELLO.LOG the standard output and shows the log line there.
write_log:
        mov dx, log_name
        xor cx, cx
        mov ah, 3Ch
        int 21h
        jc .done
        mov bx, ax
        mov cx, 1
        mov ah, 46h
        int 21h
        mov word [uart], 0
        mov si, log_line
        call show
.done:  ret

uart      dw 0
ansi      db "0"
drop_name db "DORINFO1.DEF", 0
log_name  db "HELLO.LOG", 0
log_line  db "Last caller: $", FIRST, " $", LAST, 13, 10, 0
complaint db "Hello Door cannot open its drop file, DORINFO1.DEF.", 13, 10, "$"

%ifdef STAND_IN
%ifdef DROP_FILE_HERE
home      db 13
%else
home      db "C:\SF", 13
%endif
greeting  db COLOUR("0"), ESC, "[2J", 13, 10
          db "  ", COLOUR("1;33"), "Hello, $", FIRST, ". This is a stand-in."
          db COLOUR("0"), 13, 10, 10
          db "  The real program is not Doorwright's to give away, so the", 13, 10
          db "  sample board starts this one in its place.", 13, 10, 10
          db "  ", COLOUR("1;32"), "Press any key to go back.", COLOUR("0"), 0
%else
greeting  db COLOUR("0"), ESC, "[2J", 13, 10
          db "  ", COLOUR("1;36;44"), 201
          times 40 db 205
          db 187, COLOUR("0"), 13, 10
          db "  ", COLOUR("1;36;44"), 186, COLOUR("37")
          db "          H E L L O   D O O R           "
          db COLOUR("36"), 186, COLOUR("0"), 13, 10
          db "  ", COLOUR("1;36;44"), 200
          times 40 db 205
          db 188, COLOUR("0"), 13, 10, 10
          db "  ", COLOUR("1;33"), "Hello, $", FIRST, " $", LAST, "!"
          db COLOUR("0"), 13, 10, 10
          db "  This is a real DOS program, running on $", BOARD, ".", 13, 10
          db "  Your security is $", LEVEL, " and you have $", MINUTES
          db " minutes left.", 13, 10, 10
          db "  ", COLOUR("1;32"), "Type anything and I will echo it. "
          db "Esc leaves.", COLOUR("37"), 13, 10, 10, "  ", 0
%endif
farewell  db 13, 10, 10, "  ", COLOUR("1;36"), "Goodbye, $", FIRST, "."
          db COLOUR("0"), 13, 10, 0

        section .bss
path    resb 144
drop    resb 1025
