; Part of monitor.asm: records the programs that a door starts, the memory that it is refused, and the
; colour codes that it prints.

shell          db "Z:\"
shell_name     db "COMMAND.COM", 0
SHELL_NAME_SIZE equ $ - shell_name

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
        ret

; Records how much was asked for in vain, and how much there was. Asking for FFFFh is how a program
; finds that out.
allocate:
        cmp bx, 0FFFFh
        je dos.chain
        push cx
        mov cx, bx
        call_dos
        jnc .done
        pushf
        pusha
        cli
        mov al, "m"
        call short_record
        mov bx, cx
        mov al, "M"
        call short_record
        popa
        popf
.done:  pop cx
        jmp return_carry

; Each of these looks for an Esc in what is printed, and goes on to DOS.
print_character:
        cmp dl, 27
        jne dos.chain
        or word [cs:activity], WROTE_ESCAPE
        jmp dos.chain

print_text:
        pusha
        mov cx, 2000
        mov ah, "$"
        jmp print_block.scan

print_block:
        pusha
        mov ah, 0
        jcxz .done
.scan:  mov si, dx
.next:  mov al, [si]
        inc si
        cmp al, ah
        je .done
        cmp al, 27
        loopne .next
        jne .done
        or word [cs:activity], WROTE_ESCAPE
.done:  popa
        jmp dos.chain
