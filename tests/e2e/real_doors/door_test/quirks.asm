; A door for the tests that drives COM1 itself. It reads DROP, shows a title, and then throws a stone for
; each key until Q is pressed or the caller hangs up. Each switch gives it one quirk.

%ifndef DROP
%define DROP "C:\SF\DOOR.SYS"
%endif
%ifndef CODE
%define CODE 0                  ; its errorlevel when it leaves early
%endif
%define LINE 13, 10

%macro text 1+                  ; points SI and DX at these bytes
        jmp %%after
%%text: db %1, 0
%%after:
        mov si, %%text
        mov dx, si
%endmacro

%macro send 1+
        text %1
        call to_caller
%endmacro

%macro print 1+
        text %1, LINE, "$"
        mov ah, 9
        int 21h
%endmacro

%macro on_file 2                ; DOS function %1 on the file %2
        text %2
        xor cx, cx
        mov ax, %1
        int 21h
        mov bx, ax
%endmacro

        org 100h

%ifdef PREFETCHES               ; hangs unless the processor has already fetched what this overwrites
        mov word [.next], 0FEEBh
.next:  nop
        nop
%endif
%ifdef WANTS_SWITCH             ; needs an argument, and reads the board's drop file only if that is /N
        cmp byte [80h], 0
        je bail
        cmp word [82h], "/N"
        je .told
        on_file 3D00h, "DOOR.SYS"
        jc bail
.told:
%endif
%ifdef FIRST_SWITCH             ; its arguments must start with these two characters
        cmp word [82h], FIRST_SWITCH
        jne bail
%endif
%ifndef NO_DROP
%ifdef TAKES_PATH               ; its only argument is the drop file
        movzx bx, byte [80h]
        mov word [81h + bx], 0
        mov dx, 82h
        mov ax, 3D00h
        int 21h
        jc bail
        mov bx, ax
%else
        on_file 3D00h, DROP
%endif
        jc .read
        mov dx, drop
        mov cx, 999
        mov ah, 3Fh
        int 21h
        mov ah, 3Eh
        int 21h
.read:
%endif
%ifdef FIELD                    ; refuses a line of DOOR.SYS that has this many digits
        mov di, drop
        mov bl, FIELD - 1
.line:  mov al, 10
        mov cx, 99
        repne scasb
        dec bl
        jnz .line
        cmp byte [di + DIGITS - 1], "0"
        jae bail
%endif
%ifdef LOCK_FILE                ; removes it only after a proper quit
        on_file 4300h, LOCK_FILE
        jnc bail
        on_file 3C00h, LOCK_FILE
        mov ah, 3Eh
        int 21h
%endif
%ifdef FIRST_RUN
        on_file 4300h, "WORLD.DAT"
        jnc .exists
        on_file 3C00h, "WORLD.DAT"
%ifdef THEN_HANGS
        jmp $
%endif
        jmp bail
.exists:
%endif
%ifdef WRITES
        on_file 3C00h, WRITES
        jc bail
%endif
%ifdef OPENS                    ; holds a file open in MODE, TIMES_OPEN times
  %rep TIMES_OPEN
        on_file 3D00h + MODE, OPENS
        jc bail
  %endrep
%endif
%ifdef READS                    ; cannot bear this file to be empty
        on_file 3D00h, READS
        jc .done
        mov dx, drop
        mov cx, 1
        mov ah, 3Fh
        int 21h
        test ax, ax
        jz bail
.done:
%endif
%ifdef MEMORY
        mov bx, 1000h
        mov ah, 4Ah
        int 21h
        mov bx, MEMORY * 64
        mov ah, 48h
        int 21h
        jc bail
%endif
%ifdef ASKS                     ; for a FOSSIL and SHARE, and does without
        xor dx, dx
        mov ah, 4
        int 14h
        mov ax, 1000h
        int 2Fh
%endif
%ifdef PRINTS_COLOUR
        print 27, "[1mSkipping Stones"
%endif
%ifndef LOCAL_AT_ONCE
        send "Skipping Stones, by the mill pond", LINE
%endif
%ifdef ASKS_FIRST               ; leaves unless the answer is N
        send "Would you rather stay dry? (Y/N) "
        call key
        cmp al, "N"
        jne bail
%endif
%ifdef ONE_SCREEN
        jmp bail
%endif
%ifndef LOCAL_AT_ONCE
        send "Press a key", LINE
        call key
%endif
%ifdef LEAVES_AT_KEY
        jmp bail
%endif
%ifdef TRIPS                    ; over a key that is typed during its pause
        send "Wading in"
        mov cx, 27
.wade:  hlt
        loop .wade
        mov dx, 3FDh
        in al, dx
        test al, 1
        jz play
        mov ah, 0
        int 16h
%endif
%ifdef LOCAL
.local: print "Throw which stone?"
        mov ah, 0
        int 16h
        jmp .local
%endif
play:   send "Splash. Your throw: ", LINE
        call key
        cmp al, "Q"
        jne play
%ifdef LOCK_FILE
        on_file 4100h, LOCK_FILE
%endif
%ifdef FAREWELL
        send FAREWELL
%endif
%ifdef LOWERS_DTR
        mov dx, 3FCh
        mov al, 0
        out dx, al
%endif
gone:
%ifdef QUEUES                   ; says goodbye by interrupt once it has CTS, and waits until that is sent
        mov dx, 3FEh
        in al, dx
        test al, 10h
        jz gone
        mov dx, send_one
        mov ax, 250Ch
        int 21h
        in al, 21h
        and al, ~10h
        out 21h, al
        mov dx, 3F9h
        mov al, 2
        out dx, al
.queued:
        cmp word [unsent], 0
        jg .queued
        mov al, 0
        out dx, al
%endif
        mov ax, 4C00h
        int 21h

bail:
%ifdef PRINTS
        print PRINTS
%endif
%ifdef SAYS
        send SAYS, LINE
%endif
%ifdef PAUSES
        send "Press a key"
        call key
%endif
        mov ax, 4C00h + CODE
        int 21h

to_caller:
        mov dx, 3FDh
        in al, dx
        test al, 20h
        jz to_caller
        lodsb
        test al, al
        jz .done
        mov dx, 3F8h
        out dx, al
        jmp to_caller
.done:  ret

key:    mov dx, 3FEh
        in al, dx
%ifndef DEAF
        test al, 80h
        jz gone
%endif
%ifndef SPINS
        hlt
%endif
        dec dx
        in al, dx
        test al, 1
        jz key
        mov dx, 3F8h
        in al, dx
        ret

%ifdef QUEUES
send_one:
        pusha
        mov dx, 3FAh
        in al, dx
        mov dx, 3F8h
        mov al, "."
        out dx, al
        dec word [cs:unsent]
        mov al, 20h
        out 20h, al
        popa
        iret
unsent  dw QUEUES
%endif

drop:
