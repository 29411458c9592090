; Part of monitor.asm: sees how a door waits, and rests the processor meanwhile.

; A door that asks for input this often within one tick, and does nothing else, is waiting.
IDLE_POLLS equ 100
HLT_CODE   equ 0F4h

polls         db 0
old_keyboard  dd 0
old_multiplex dd 0
old_dos_idle  dd 0
old_system    dd 0
old_clock     dd 0

; Counts a request for input that found none, and rests after many.
idle:   pushf
        inc byte [cs:polls]
        cmp byte [cs:polls], IDLE_POLLS
        jb .done
        mov byte [cs:polls], 0
        call rest
.done:  popf
        ret

; Sleeps until the next interrupt. If nobody uses the interrupt of the caller's port, it is borrowed
; meanwhile, so that a key does not have to wait for the timer.
rest:   pushf
        pusha
        push ds
        cli
        mov dx, [cs:caller_uart]
        inc dx
        in al, dx
        or al, [cs:hung_up]
        jnz .plain
        add dx, LINE_CONTROL - INTERRUPTS
        in al, dx
        test al, 80h            ; the speed is being set, which hides the register
        jnz .plain
        add dx, LINE_STATUS - LINE_CONTROL
        in al, dx
        test al, 1
        jnz .plain
        mov bx, 0Ch * 4         ; COM1 and COM3 have IRQ 4, and the others IRQ 3
        mov ah, ~10h
        test byte [cs:caller_port], 1
        jz .borrow
        mov bl, 0Bh * 4
        mov ah, ~08h
.borrow:
        push 0
        pop ds
        push word [bx]
        push word [bx + 2]
        mov word [bx], wake
        mov [bx + 2], cs
        in al, 21h
        mov cl, al
        and al, ah
        out 21h, al
        dec dx
        in al, dx
        mov ch, al
        or al, 8                ; OUT2
        out dx, al
        sub dx, MODEM_CONTROL - INTERRUPTS
        mov al, 1
        out dx, al
        sti
        hlt
        cli
        mov al, 0
        out dx, al
        add dx, MODEM_CONTROL - INTERRUPTS
        mov al, ch
        out dx, al
        mov al, cl
        out 21h, al
        pop word [bx + 2]
        pop word [bx]
        jmp .done
.plain: sti
        hlt
.done:  pop ds
        popa
        popf
        ret

wake:   push ax
        push dx
        mov dx, [cs:caller_uart]
        inc dx
        mov al, 0
        out dx, al
        mov al, 20h
        out 20h, al
        pop dx
        pop ax
        iret

; Notes a tick that has woken the door from a HLT of its own. SS:BP is the timer's return address.
note_halt:
        push es
        les si, [bp]
        mov ax, cs
        cmp ax, [bp + 2]
        je .done
        cmp byte [es:si - 1], HLT_CODE
        jne .done
        or byte [cs:activity], YIELDED
.done:  pop es
        ret

clock:  or byte [cs:activity], READ_CLOCK
        jmp far [cs:old_clock]

keyboard:
        push ax
        and ah, 0EFh            ; 10h and 11h are 0 and 1 for larger keyboards
        cmp ah, 1
        ja .chain
        pushf
        or byte [cs:activity], READ_KEYBOARD
        call idle
        popf
        je .chain
        mov ah, 11h
        pushf
        call far [cs:old_keyboard]
        jnz .chain
        or byte [cs:activity], AWAITS_SYSOP
        pop ax
        sti
        hlt
        jmp keyboard
.chain: pop ax
        jmp far [cs:old_keyboard]

; The three ways in which a program says that it has nothing to do.
dos_idle:
        or byte [cs:activity], YIELDED
        jmp far [cs:old_dos_idle]

system: cmp ah, 86h             ; wait for a time
        jne .yield
        or byte [cs:activity], YIELDED | READ_CLOCK
.yield: cmp ax, 1000h
        jne .chain
        or byte [cs:activity], YIELDED
.chain: jmp far [cs:old_system]

multiplex:
        cmp ax, 1000h           ; is SHARE loaded?
        jne .other
        mov al, "h"
        call report_share
        mov al, [cs:has_share]
        neg al
        iret
.other: cmp ax, 1680h
        jne .chain
        or byte [cs:activity], YIELDED
        call idle
.chain: jmp far [cs:old_multiplex]
