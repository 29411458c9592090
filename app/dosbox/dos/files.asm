; Part of monitor.asm: records the files that a door asks DOS for, and grants its locks.

current_folder db "C:\"
               times 65 db 0
share_reported db 0
fcb_name       db "C:NAMENAME.EXT", 0

%macro call_dos 0
        pushf
        call far [cs:old_dos]
%endmacro

; Goes to %2 for function %1.
%macro on_function 2
        cmp ah, %1
        je %2
%endmacro

dos:    on_function 3Fh, .disk
        on_function 40h, .write
        on_function 2Ch, .clock
        on_function 02h, print_character
        on_function 06h, print_character
        on_function 09h, print_text
        on_function 0Eh, change_drive
        on_function 0Fh, fcb_call       ; open
        on_function 16h, fcb_call       ; create
        on_function 39h, named_call     ; make a folder
        on_function 3Bh, named_call     ; change folder
        on_function 3Ch, named_call     ; create
        on_function 3Dh, open
        on_function 3Eh, close
        on_function 41h, named_call     ; delete
        on_function 48h, allocate
        on_function 4Ah, allocate
        on_function 4Eh, named_call     ; find
        on_function 56h, named_call     ; rename
        on_function 5Bh, named_call     ; create new
        on_function 5Ch, lock_record
        cmp ax, 4300h                   ; attributes
        je named_call
        cmp ax, 4B00h
        je execute
        cmp ax, 6C00h                   ; open or create
        je named_call
.chain: jmp far [cs:old_dos]
.write: cmp bx, 1
        je print_block
.disk:  cmp bx, 5               ; the handles below are devices
        jb .chain
        or byte [cs:activity], USED_DISK
        mov byte [cs:polls], 0
        jmp .chain
.clock: or byte [cs:activity], READ_CLOCK
        jmp .chain

close:  push ax
        mov al, "C"
        call short_record
        pop ax
        jmp dos.chain

; The copy has one user, so every lock is free. Without SHARE, DOS does not know the function.
lock_record:
        push ax
        mov al, "H"
        call report_share
        pop ax
        cmp byte [cs:has_share], 1
        jnc return_carry
        mov ax, 1
; Returns from the interrupt with the carry flag as it is now.
return_carry:
        push bp
        mov bp, sp
        rcr byte [bp + 6], 1
        rol byte [bp + 6], 1
        pop bp
        iret

; Sends a record of kind AL, unless the last about SHARE was of that kind.
report_share:
        cmp [cs:share_reported], al
        je .done
        mov [cs:share_reported], al
        call short_record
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
; A call that names a file. Its record holds the function, DOS's error or 0, and the name. One of kind O
; follows with the mode and the handle, if the file is now open.
named_call:
        push bp
        mov bp, ax
        push ds
        push dx
        cmp ah, 6Ch
        jne .shell
        push bx
        push dx
        call_dos
        call report_open_or_create
        pop dx
        pop bx
        jmp .return
.shell: call use_own_shell
        call_dos
        pushf
        pusha
        mov cx, bp
        mov bl, ch
        mov si, dx
        call report_file
        popa
        popf
        jc .return
        pushf
        pusha
        mov bx, bp
        cmp bh, 3Bh
        jne .rename
        call report_folder
.rename:
        cmp bh, 56h
        jne .done
        push es                 ; the new name counts as a file that was made
        pop ds
        mov si, di
        mov bx, 0057h
        mov al, "F"
        call record
.done:  popa
        popf
.return:
        pop dx
        pop ds
        pop bp
        jmp return_carry

; Reports function 6C00h as a create if it made the file, or was allowed to and failed. Otherwise it
; is an open.
report_open_or_create:
        pushf
        pusha
        mov bp, sp
        mov bl, 3Dh
        jc .failed
        cmp cx, 1
        jmp .choose
.failed:
        test byte [bp + 20], 10h        ; the caller's DL
.choose:
        jz .tell
        mov bl, 3Ch
.tell:  mov cl, [bp + 22]               ; the caller's BL, which is the mode
        push word [bp + 16]
        popf
        call report_file.with_mode
        popa
        popf
        ret

; Reports function BL on the name at DS:SI. AX and the carry flag are DOS's answer, and CL the mode
; of an open.
report_file:
        pushf
        cmp bl, 3Dh
        je .known
        mov cl, 2               ; a new file is open for reading and writing
.known: popf
.with_mode:
        mov byte [cs:polls], 0
        mov ch, al
        mov bh, al
        mov al, "F"
        jc record
        mov bh, 0
        call record
        cmp bl, 3Ch
        je .opened
        cmp bl, 3Dh
        je .opened
        cmp bl, 5Bh
        jne .done
.opened:
        mov bx, cx
        mov al, "O"
        call short_record
.done:  ret

; Opens or creates through a file control block, as programs from the days of DOS 1 do.
fcb_call:
        push bx
        mov bl, ah
        call_dos
        pusha
        push ds
        push es
        mov bh, al
        and bh, 2               ; FFh becomes "no such file"
        mov si, dx
        cld
        push cs
        pop es
        mov di, fcb_name
        cmp byte [si], 0FFh     ; an extended block
        jne .drive
        add si, 7
.drive: lodsb
        test al, al
        jz .name
        add al, "A" - 1
        mov ah, ":"
        stosw
.name:  mov cx, 8
        call .copy
        mov al, "."
        cmp byte [si], " "
        je .end
        stosb
        mov cl, 3
        call .copy
.end:   mov al, 0
        stosb
        push cs
        pop ds
        mov si, fcb_name
        mov al, "F"
        call record
        pop es
        pop ds
        popa
        pop bx
        iret
.copy:  lodsb
        cmp al, " "
        je .blank
        stosb
.blank: loop .copy
        ret
