; Part of monitor.asm: the FOSSIL's functions for the modem's lines, the timer and other programs.

TICK_ROUTINES     equ 4
FIRST_APPLICATION equ 80h
APPLICATIONS      equ 40h

tick_chain   times TICK_ROUTINES dd 0
applications times APPLICATIONS dd 0

; Raises DTR if AL is not 0, and else lowers it. The timer reports it.
set_dtr:
        cmp dl, [caller_port]
        jne .done
        cmp byte [hung_up], 0
        jne .done
        push dx
        mov dx, [caller_uart]
        add dx, MODEM_CONTROL
        test al, al
        in al, dx
        jnz .raise
        and al, 0FEh
        jmp .set
.raise: or al, 1
.set:   out dx, al
        pop dx
.done:  ret

; With AL 0, gives the modem control register in BL. Otherwise sets DTR from BL.
modem_control:
        test al, al
        jz .read
        mov al, [bp + 8]
        and al, 1
        call set_dtr
        jmp status
.read:  push dx
        mov dx, [caller_uart]
        add dx, MODEM_CONTROL
        in al, dx
        pop dx
        and al, 0Fh
        or al, 8                ; a driver keeps OUT2 on
        mov [bp + 8], al
        jmp status

; A real driver would restart the computer when the caller hangs up. This one only reports the wish.
set_watchdog:
        mov bl, al
        mov al, "W"
        jmp short_record

; With AL 1, adds the routine at ES:DX to those that each tick calls. With AL 0, removes it.
change_tick_chain:
        xor bx, bx              ; CX:BX is the entry to find, and SI:DX what it becomes
        xor cx, cx
        mov si, es
        test al, al
        jnz .search
        xchg bx, dx
        xchg cx, si
.search:
        mov di, tick_chain
.entry: cmp [di], bx
        jne .next
        cmp [di + 2], cx
        jne .next
        cli
        mov [di], dx
        mov [di + 2], si
        jmp return_zero
.next:  add di, 4
        cmp di, tick_chain + 4 * TICK_ROUTINES
        jb .entry
        jmp return_none

run_tick_chain:
        push bx
        mov bx, tick_chain
.entry: cmp word [cs:bx + 2], 0
        je .next
        pusha
        push ds
        push es
        call far [cs:bx]
        pop es
        pop ds
        popa
.next:  add bx, 4
        cmp bx, tick_chain + 4 * TICK_ROUTINES
        jb .entry
        pop bx
        ret

; Points BX at the entry of the application whose function is BL. Carry if there is no such function.
find_application:
        sub bl, FIRST_APPLICATION
        cmp bl, APPLICATIONS
        cmc
        jc .done
        mov bh, 0
        shl bx, 2
        add bx, applications
.done:  ret

; Function 7Eh installs the application at ES:DX as function AL, and 7Fh removes it. BH says whether
; that worked. The application's own function calls it.
other_function:
        cmp ah, 7Eh
        jb .return
        cmp ah, 7Fh
        ja .call
        push cx
        mov ch, 0
        mov bl, al
        call find_application
        jc .answer
        cmp ah, 7Fh
        je .remove
        cmp word [cs:bx + 2], 0
        jne .answer
        mov [cs:bx], dx
        mov [cs:bx + 2], es
        jmp .worked
.remove:
        push ax
        mov ax, es
        cmp [cs:bx + 2], ax
        pop ax
        jne .answer
        cmp [cs:bx], dx
        jne .answer
        mov word [cs:bx + 2], 0
.worked:
        mov ch, 1
.answer:
        mov bl, al
        mov bh, ch
        mov ax, FOSSIL_SIGNATURE
        pop cx
.return:
        iret
.call:  push bx
        mov bl, ah
        call find_application
        jc .none
        cmp word [cs:bx + 2], 0
        je .none
        push word [cs:bx]
        push word [cs:bx + 2]
        pop word [cs:.target + 2]
        pop word [cs:.target]
        pop bx
        call far [cs:.target]
        iret
.none:  pop bx
        iret
.target dd 0
