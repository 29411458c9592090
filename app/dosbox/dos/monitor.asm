; MONITOR.COM stays resident in DOSBox and tells Doorwright, over a serial port of its own, what a
; door does. It also stands in for SHARE and a FOSSIL driver, and rests the processor while a door waits.
;
;   MONITOR      installs itself, and makes C: the current drive.
;   MONITOR B    reports that the commands have led back to the board.
;   MONITOR E    reports that the commands have ended.
;   MONITOR :D   makes D: the current drive, which DOSBox-X's own shell refuses in secure mode.
;
; A record is RECORD_MARK, a letter, a length and that many bytes; record.rs reads them. From Doorwright,
; H says that the caller has hung up, K brings a key, and any other byte asks for DOS's screen. When the
; line goes dead Doorwright is gone, so the machine reboots, which ends DOSBox.
;
; Build: nasm -o monitor.com monitor.asm

        cpu 186
        org 100h

RECORD_MARK equ 0FDh

; A serial port's registers
INTERRUPTS    equ 1
LINE_CONTROL  equ 3
MODEM_CONTROL equ 4
LINE_STATUS   equ 5
MODEM_STATUS  equ 6
SELF_TEST       equ 10h         ; in MODEM_CONTROL
NOTHING_TO_SEND equ 40h         ; in LINE_STATUS

; What each tick reports of the time since the last
KEY_UNREAD     equ 1
READ_KEYBOARD  equ 2
USED_DISK      equ 4
READ_CLOCK     equ 8
YIELDED        equ 20h
DTR_LOW        equ 40h
AWAITS_SYSOP   equ 80h          ; asked for a key of the keyboard, and cannot go on without one
HUNG_UP        equ 100h
WROTE_ESCAPE   equ 200h

        jmp near start

; boot.rs sets these five bytes.
caller_port  db 0               ; from 0 for COM1
monitor_port db 3
has_fossil   db 1
has_share    db 1
has_console  db 0

uarts        dw 3F8h, 2F8h, 3E8h, 2E8h
caller_uart  dw 0
monitor_uart dw 0
activity     dw 0
hung_up      db 0
old_timer    dd 0
old_dos      dd 0

; Sends AL to the serial port at DX.
send:   push ax
        add dx, LINE_STATUS
.wait:  in al, dx
        test al, 20h
        jz .wait
        sub dx, LINE_STATUS
        pop ax
        out dx, al
        ret

; Sends AL to Doorwright. Interrupts must be off for a whole record.
tell:   push dx
        mov dx, [cs:monitor_uart]
        call send
        pop dx
        ret

; Begins a record of kind AL with CL bytes.
begin_record:
        push ax
        mov al, RECORD_MARK
        call tell
        pop ax
        call tell
        mov al, cl
        jmp tell

; Sends a record of kind AL that holds BL, BH and the text at DS:SI, which ends with a 0.
record: pushf
        pusha
        cli
        cld
        mov cx, 2
        mov di, si
.count: cmp byte [di], 0
        je .send
        inc di
        inc cx
        cmp cl, 130
        jb .count
.send:  call begin_record
        mov al, bl
        call tell
        mov al, bh
        call tell
        sub cl, 2
        jz .done
.text:  lodsb
        call tell
        loop .text
.done:  popa
        popf
        ret

; The same without a text.
short_record:
        push ds
        push si
        push cs
        pop ds
        mov si, no_text
        call record
        pop si
        pop ds
        ret
no_text db 0

; Sends DOS's screen, a record a row without its trailing blanks. Redirecting output would miss what
; programs write straight to video memory, and all of it when a program hangs.
send_screen:
        pushf
        pusha
        push ds
        cli
        push 0B800h
        pop ds
        xor bx, bx
.row:   mov cx, 80
.trim:  mov si, cx
        add si, si
        test byte [bx + si - 2], 0FFh - " "
        jnz .send
        loop .trim
.send:  mov al, "R"
        call begin_record
        mov si, bx
        jcxz .next
.glyph: mov al, [si]
        call tell
        add si, 2
        loop .glyph
.next:  add bx, 160
        cmp bx, 25 * 160
        jb .row
        mov al, "V"
        call short_record
        pop ds
        popa
        popf
        ret

; The next command may be EXIT, so this gives DOSBox a few milliseconds to send what it has gathered.
drain:  push cx
        xor cx, cx
        loop $
        loop $
        loop $
        pop cx
        ret

timer:  pusha
        mov bp, sp
        add bp, 16
        call correct_delay
        call note_halt
        call obey
        call send_console
        mov dx, [cs:caller_uart]
        add dx, LINE_STATUS
        in al, dx
        and al, KEY_UNREAD
        cmp byte [cs:received], 0
        je .report
        mov al, KEY_UNREAD
.report:
        xor bx, bx
        mov [cs:polls], bl
        xchg bx, [cs:activity]
        or bl, al
        or bh, [cs:hung_up]
        dec dx
        in al, dx
        test al, 1
        jnz .tell
        or bl, DTR_LOW
.tell:  mov al, "T"
        call short_record
        call lower_carrier
        popa
        pushf
        call far [cs:old_timer]
        call serve_port
        call run_tick_chain
        iret

; Does what Doorwright has asked for.
obey:   mov dx, [cs:monitor_uart]
        add dx, MODEM_STATUS
        in al, dx
        test al, 30h            ; CTS or DSR
        jnz .alive
        jmp 0FFFFh:0
.alive: dec dx
        in al, dx
        test al, 1
        jz .done
        sub dx, LINE_STATUS
        in al, dx
        cmp al, "K"
        je type_key
        cmp al, "H"
        jne send_screen
        mov byte [cs:hung_up], HUNG_UP >> 8
.done:  ret

; A modem whose caller has gone lowers the carrier, but keeps CTS and DSR. DOSBox lowers those two, and 0.74
; keeps the carrier. In a port's self-test mode the three follow OUT2, RTS and DTR, and what is sent comes
; back, as it does from a modem that has no caller.
lower_carrier:
        cmp byte [cs:hung_up], 0
        je .done
        mov dx, [cs:caller_uart]
        add dx, MODEM_CONTROL
        in al, dx
        test al, SELF_TEST
        jnz .done
        add dx, MODEM_STATUS - MODEM_CONTROL
        in al, dx
        test al, 30h            ; CTS or DSR
        jnz .done
        sub dx, MODEM_STATUS - MODEM_CONTROL
        mov al, 0Bh             ; OUT2 must fall for the door to get an interrupt
        out dx, al
        mov al, SELF_TEST | 3
        out dx, al
        dec dx                  ; the highest speed, so that what the door still sends is soon gone
        in al, dx
        mov bl, al
        or al, 80h
        out dx, al
        sub dx, LINE_CONTROL
        mov al, 1
        out dx, al
        inc dx
        mov al, 0
        out dx, al
        add dx, LINE_CONTROL - INTERRUPTS
        mov al, bl
        out dx, al
.done:  ret

; Without OUT2 a port raises no interrupts, and a door that sends by interrupt would wait for ever for room
; in its queue. So each tick calls its handler for a few milliseconds, or until it has nothing to send.
serve_port:
        pusha
        cmp byte [cs:hung_up], 0
        je .done
        mov dx, [cs:caller_uart]
        add dx, MODEM_CONTROL
        in al, dx
        test al, SELF_TEST
        jz .done
        add dx, INTERRUPTS - MODEM_CONTROL
        in al, dx
        test al, 2              ; when there is room to send
        jz .done
        add dx, LINE_STATUS - INTERRUPTS
        mov cx, 8000
.poll:  in al, dx
        test al, NOTHING_TO_SEND
        jz .later
        test dh, 1              ; COM1 and COM3 are at 3xxh
        jz .irq3
        int 0Ch
        jmp .served
.irq3:  int 0Bh
.served:
        in al, dx
        test al, NOTHING_TO_SEND
        jnz .done
.later: loop .poll
.done:  popa
        ret

%include "console.asm"
%include "idle.asm"
%include "delay.asm"
%include "files.asm"
%include "programs.asm"
%include "fossil.asm"
%include "fossil_extras.asm"

start:  mov bl, [monitor_port]
        call uart_of_port
        mov [monitor_uart], dx
        mov bl, [caller_port]
        call uart_of_port
        mov [caller_uart], dx
        cmp byte [80h], 0
        je install
        mov ax, [82h]
        cmp al, ":"
        je only_select_drive
        call send_screen
        call short_record
        hlt                     ; the next tick says whether a key was left unread
        jmp drain

uart_of_port:
        mov bh, 0
        add bx, bx
        mov dx, [uarts + bx]
        ret

select_drive:
        mov dl, ah
        sub dl, "A"
        mov ah, 0Eh
        int 21h
        ret

; Keeps the errorlevel, as a change of drive does.
only_select_drive:
        call select_drive
        mov ah, 4Dh
        int 21h
        mov ah, 4Ch
        int 21h

; Takes over interrupt %1 with the code at %2, keeping the old address at %3.
%macro hook 2-3
  %if %0 == 3
        mov ax, 3500h + %1
        int 21h
        mov [%3], bx
        mov [%3 + 2], es
  %endif
        mov ax, 2500h + %1
        mov dx, %2
        int 21h
%endmacro

install:
        mov bl, [monitor_port]
        call uart_of_port
        call open_uart
        mov si, uarts
        mov cx, 4
.port:  lodsw
        mov dx, ax
        add dx, MODEM_CONTROL   ; DTR makes DOSBox connect the port, within 50 ms
        mov al, 3
        out dx, al
        loop .port
        mov cx, 7               ; 70 ms. The carrier is no sign: DOSBox 0.74 shows one before it connects.
.connect:
        call drain
        loop .connect
        mov ah, "C"
        call select_drive
        hook 08h, timer, old_timer
        hook 16h, keyboard, old_keyboard
        hook 15h, system, old_system
        hook 1Ah, clock, old_clock
        hook 28h, dos_idle, old_dos_idle
        hook 2Fh, multiplex, old_multiplex
        cmp byte [has_fossil], 0
        je .dos
        hook 14h, fossil
.dos:   hook 21h, dos, old_dos
        mov al, "S"
        call short_record
        call drain
        mov ax, 3100h
        mov dx, (start - $$ + 100h + 15) / 16
        int 21h
