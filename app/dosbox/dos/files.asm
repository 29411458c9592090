; Part of monitor.asm: records the files and programs that a door asks DOS for, and grants its locks.

shell          db "Z:\"
shell_name     db "COMMAND.COM", 0
SHELL_NAME_SIZE equ $ - shell_name
current_folder db "C:\"
               times 65 db 0
share_reported db 0

%macro call_dos 0
        pushf
        call far [cs:old_dos]
%endmacro

dos:    cmp ah, 3Fh             ; read
        je .disk
        cmp ah, 40h             ; write
        je .disk
        cmp ah, 2Ch
        je .clock
        cmp ah, 5Ch
        je lock_record
        cmp ax, 4B00h
        je execute
        cmp ah, 0Eh
        je change_drive
        cmp ah, 3Bh             ; change folder
        je named_call
        cmp ah, 3Ch             ; create
        je named_call
        cmp ah, 3Dh
        je open
        cmp ax, 4300h           ; attributes
        je named_call
        cmp ah, 4Eh             ; find
        je named_call
        cmp ah, 5Bh             ; create new
        je named_call
        cmp ax, 6C00h           ; open or create
        je named_call
.chain: jmp far [cs:old_dos]
.disk:  cmp bx, 5               ; the handles below are devices
        jb .chain
        or byte [cs:activity], USED_DISK
        mov byte [cs:polls], 0
        jmp .chain
.clock: or byte [cs:activity], READ_CLOCK
        jmp .chain

; The copy has one user, so every lock is free.
lock_record:
        call report_share
        clc
; Returns from the interrupt with the carry flag as it is now.
return_carry:
        push bp
        mov bp, sp
        rcr byte [bp + 6], 1
        rol byte [bp + 6], 1
        pop bp
        iret

report_share:
        cmp byte [cs:share_reported], 0
        jne .done
        inc byte [cs:share_reported]
        push ax
        mov al, "H"
        call short_record
        pop ax
.done:  ret

change_drive:
        call_dos
        call report_folder
        iret

report_folder:
        pushf
        pusha
        push ds
        push cs
        pop ds
        mov ah, 19h
        call_dos
        add al, "A"
        mov [current_folder], al
        mov si, current_folder + 3
        mov dl, 0
        mov ah, 47h
        call_dos
        mov si, current_folder
        mov al, "D"
        call record
        pop ds
        popa
        popf
        ret

; DOS ignores the access bit that LORD sets in mode 44h. DOSBox 0.74 refuses it.
open:   and al, 0F3h
; A call that names a file. Its record holds the function, DOS's error or 0, and the name.
named_call:
        push bp
        mov bp, ax
        push ds
        push dx
        call use_own_shell
        call_dos
        pushf
        pusha
        mov bx, bp
        mov bl, bh
        mov bh, al
        jc .name
        mov bh, 0
.name:  cmp bl, 6Ch             ; only this function has the name in SI
        je .tell
        mov si, dx
.tell:  mov al, "F"
        call record
        cmp bl, 3Bh
        jne .done
        call report_folder
.done:  mov byte [cs:polls], 0
        popa
        popf
        pop dx
        pop ds
        pop bp
        jmp return_carry

; Records the program's name, and afterwards DOS's screen, DOS's error or 0, and the exit code.
execute:
        push ds
        push dx
        call use_own_shell
        call report_folder
        pusha
        mov si, dx
        mov al, "X"
        call record
        popa
        call_dos
        pushf
        pusha
        mov bx, ax
        jc .tell
        mov ah, 4Dh
        call_dos
        mov bh, al
        mov bl, 0
.tell:  call send_screen
        mov al, "Q"
        call short_record
        call report_folder
        sti
        hlt                     ; the next tick says whether a key was left unread
        call drain
        popa
        popf
        pop dx
        pop ds
        jmp return_carry

; Points DS:DX at DOSBox's shell if it names any COMMAND.COM. The board's own would refuse this DOS.
use_own_shell:
        cmp ah, 6Ch
        je .return
        pusha
        mov si, dx
        mov cx, 128
.start: mov di, si              ; of the path's last name
.scan:  mov al, [si]
        inc si
        dec cx
        jz .other
        cmp al, "\"
        je .start
        cmp al, ":"
        je .start
        test al, al
        jnz .scan
        xor bx, bx
.same:  mov al, [di + bx]
        xor al, [cs:shell_name + bx]
        test al, 0FFh - 20h     ; either case
        jnz .other
        inc bx
        cmp bx, SHELL_NAME_SIZE
        jb .same
        popa
        push cs
        pop ds
        mov dx, shell
        ret
.other: popa
.return:
        ret
