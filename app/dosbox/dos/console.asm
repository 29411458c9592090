; Part of monitor.asm: shows Doorwright DOS's own screen as it changes, and types on DOS's keyboard.

row_sums     times 25 dw 0
cursor_sent  dw 0FFFFh

; Sends each row that has changed: its number, and its glyphs and colours up to where they only repeat.
send_console:
        cmp byte [cs:has_console], 0
        je .done
        push ds
        push 0B800h
        pop ds
        xor bx, bx              ; twice the row's number
.row:   imul si, bx, 80
        mov cx, 80
        mov dx, 1
.sum:   imul dx, dx, 31421
        rol dx, 5
        add dx, [si]
        add si, 2
        loop .sum
        cmp dx, [cs:row_sums + bx]
        je .next
        mov [cs:row_sums + bx], dx
        mov cx, 160
        mov ax, [si - 2]
.trim:  sub si, 2
        cmp ax, [si - 2]
        jne .send
        sub cx, 2
        cmp cx, 2
        ja .trim
.send:  inc cx
        mov al, "r"
        call begin_record
        dec cx
        mov al, bl
        shr al, 1
        call tell
        imul si, bx, 80
.byte:  mov al, [si]
        inc si
        call tell
        loop .byte
.next:  add bx, 2
        cmp bx, 2 * 25
        jb .row
        push 40h
        pop ds
        mov bx, [50h]           ; the cursor's column and row
        pop ds
        cmp bx, [cs:cursor_sent]
        je .done
        mov [cs:cursor_sent], bx
        mov al, "c"
        call short_record
.done:  ret

; Reads a key's scan code and character from the port at DX, and puts them in the keyboard's buffer.
type_key:
        call next_byte
        mov bh, al
        call next_byte
        mov ch, bh
        mov cl, al
        mov ah, 5
        pushf
        call far [cs:old_keyboard]
        ret

; Waits a little for a byte from the port at DX.
next_byte:
        add dx, LINE_STATUS
        xor cx, cx
.wait:  in al, dx
        test al, 1
        loopz .wait
        sub dx, LINE_STATUS
        in al, dx
        ret
