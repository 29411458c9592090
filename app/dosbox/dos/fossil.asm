; Part of monitor.asm: a FOSSIL driver of revision 5 (FSC-0015). It polls the caller's port and needs no
; buffers, because DOSBox holds input back until it is read. Any other port seems to have a silent caller.

FOSSIL_SIGNATURE equ 1954h
LAST_FUNCTION    equ 1Bh
BUFFER_SIZE      equ 4096
QUEUE_SIZE       equ 32

; The caller's registers, as PUSHA leaves them
%define CALLER_AX word [bp + 14]
%define CALLER_DX word [bp + 10]
%define CALLER_BX word [bp + 8]

; Doors look for the signature at this distance from the entry.
fossil: jmp short .enter
        times 4 nop
        dw FOSSIL_SIGNATURE
        db LAST_FUNCTION
.enter: cmp ah, (functions.end - functions) / 2
        jae other_function
        sti
        cld
        pusha
        mov bp, sp
        push ds
        push cs
        pop ds
        mov bl, ah
        mov bh, 0
        call report_call
        add bx, bx
        call [functions + bx]
        pop ds
        popa
        iret

functions:
        dw set_speed, transmit, receive, status, initialise, nothing, set_dtr, timer_facts
        dw nothing, nothing, purge_input, transmit_now, peek, peek_keyboard, read_keyboard, nothing
        dw return_zero, set_cursor, get_cursor, write_screen, set_watchdog, write_screen, change_tick_chain, nothing
        dw read_block, write_block, nothing, driver_facts, initialise, nothing, status, modem_control
        dw receive_now, stuff
.end:

; For each function, a bit for each port that it has been reported on
reported times (functions.end - functions) / 2 db 0
received db 0                   ; how many bytes were read from the port or stuffed, and not yet taken
queue    times QUEUE_SIZE db 0
facts    dw facts.end - facts
         db 5, 1
         dw name, 0
         dw BUFFER_SIZE
.free:   dw BUFFER_SIZE, BUFFER_SIZE, BUFFER_SIZE
         db 80, 25, 03h         ; the screen; 19200 baud, 8N1
.end:
name     db "Doorwright FOSSIL", 0

; Records function BL on port DL, the first time.
report_call:
        pusha
        mov cl, dl
        mov al, 1
        rol al, cl
        test [reported + bx], al
        jnz .done
        or [reported + bx], al
        mov bh, dl
        mov al, "P"
        call short_record
.done:  popa
        ret

; Sets the serial port at DX to 115200 baud, 8N1.
open_uart:
        add dx, LINE_CONTROL
        mov al, 80h
        out dx, al
        sub dx, LINE_CONTROL
        mov al, 1
        out dx, al
        inc dx
        mov al, 0
        out dx, al
        add dx, LINE_CONTROL - 1
        mov al, 3
        out dx, al
        ret

; Gives the next byte from port DL in AX without taking it, or -1. The sign flag says which.
look:   mov ax, -1
        cmp dl, [caller_port]
        jne .done
        cmp byte [received], 0
        jne .first
        cmp byte [hung_up], 0
        jne .done
        push dx
        mov dx, [caller_uart]
        add dx, LINE_STATUS
        in al, dx
        shr al, 1
        mov al, ah
        jnc .none
        sub dx, LINE_STATUS
        in al, dx
        call stuff
        stc
.none:  pop dx
        jnc .done
.first: mov al, [queue]
        mov ah, 0
.done:  test ax, ax
        jns .return
        call idle
.return:
        ret

; Puts AL behind the bytes that have been received.
stuff:  push bx
        mov bl, [received]
        cmp bl, QUEUE_SIZE
        jae .full
        mov bh, 0
        mov [queue + bx], al
        inc byte [received]
.full:  pop bx
        ret

; Looks, and takes the byte. It then allows the next byte its time on the line, so that an escape
; sequence seems to have come all at once.
take:   call look
        js .done
        pushf
        pusha
        mov byte [polls], 0
        dec byte [received]
        mov si, queue
        mov cx, QUEUE_SIZE - 1
.move:  mov al, [si + 1]
        mov [si], al
        inc si
        loop .move
        mov cx, 4000
        loop $
        popa
        popf
.done:  ret

; Sends AL on port DL.
put:    mov byte [polls], 0
        cmp dl, [caller_port]
        jne nothing
        cmp byte [hung_up], 0
        jne nothing
        push dx
        mov dx, [caller_uart]
        call send
        pop dx
nothing:
        ret

initialise:
        mov CALLER_BX, 500h + LAST_FUNCTION
        mov al, 1
        call set_dtr
        call set_speed
        mov CALLER_AX, FOSSIL_SIGNATURE
        ret

set_speed:
        push dx
        mov dx, [caller_uart]
        call open_uart
        pop dx
        jmp status

transmit:
        call put
status: call look
        mov ax, 60B8h           ; room to send; carrier, DSR and CTS
        js .line
        or ah, 1
.line:  cmp byte [hung_up], 0
        je return
        and al, 7Fh
return: mov CALLER_AX, ax
        ret

transmit_now:
        call put
        mov ax, 1
        jmp return

receive:
        or byte [activity], YIELDED     ; how to wait is the driver's business
        call take
        js receive
        jmp return

receive_now:
        call take
        jmp return

peek:   call look
        jmp return

purge_input:
        call take
        jns purge_input
        ret

timer_facts:
        mov CALLER_DX, 55
        mov ax, 18 * 256 + 1Ch
        jmp return

peek_keyboard:
        mov ah, 1
        int 16h
        jnz return
return_none:
        mov ax, -1
        jmp return

read_keyboard:
        mov ah, 0
        int 16h
        jmp return

return_zero:
        xor ax, ax
        jmp return

set_cursor:
        mov ah, 2
        mov bh, 0
        int 10h
        ret

get_cursor:
        mov ah, 3
        mov bh, 0
        int 10h
        mov CALLER_DX, dx
        ret

write_screen:
        int 29h
        ret

read_block:
        mov CALLER_AX, 0
        jcxz .done
.next:  call take
        js .done
        stosb
        inc CALLER_AX
        loop .next
.done:  ret

write_block:
        mov CALLER_AX, cx
        jcxz .done
.next:  mov al, [es:di]
        inc di
        call put
        loop .next
.done:  ret

driver_facts:
        mov [facts + 6], cs
        mov word [facts.free], BUFFER_SIZE
        call look
        js .copy
        dec word [facts.free]
.copy:  cmp cx, facts.end - facts
        jbe .fits
        mov cx, facts.end - facts
.fits:  mov CALLER_AX, cx
        mov si, facts
        rep movsb
        ret
