; ASK.COM stands in for a command that DOSBox lacks or gets wrong. It writes its arguments and each
; drive's current folder to the file QUESTION. Doorwright looks at the drives, and answers with a batch file of
; plain commands that have the same effect, which ASK.COM runs. So it is still DOS that moves and deletes.
;
; QUESTION has a line for the current drive, one for each drive's folder, and the arguments, which end in CR.
; ANSWER has the exit code, or KEEP for the last program's, and then the arguments for COMMAND.COM.
;
; Build: nasm -o ask.com ask.asm

        cpu 186
        org 100h

KEEP        equ 0FFh
ANSWER_SIZE equ 32

        mov sp, 2000h
        mov bx, 200h
        mov ah, 4Ah             ; give back the rest of the memory
        int 21h
        mov ah, 4Dh
        int 21h
        mov [exit_code], al

        cld
        mov di, text
        mov ah, 19h
        int 21h
        add al, "A"
        mov ah, 10
        stosw
        mov dl, 1
.drive: lea si, [di + 3]
        mov ah, 47h
        int 21h
        jc .next
        mov al, dl
        add al, "A" - 1
        stosb
        mov ax, ":\"
        stosw
        mov al, 0
        mov cx, 256
        repne scasb
        mov byte [di - 1], 10
.next:  inc dl
        cmp dl, 26
        jbe .drive
        mov si, 81h
        mov cl, [80h]
        and cx, 7Fh
        rep movsb
        mov al, 13
        stosb

        mov dx, answer
        xor cx, cx
        call create
        mov dx, question
        mov cx, di
        sub cx, text
        call create

.wait:  sti
        hlt
        mov dx, answer
        mov ax, 3D40h
        int 21h
        jc .wait
        mov bx, ax
        mov dx, text
        mov cx, ANSWER_SIZE
        mov ah, 3Fh
        int 21h
        push ax
        mov ah, 3Eh
        int 21h
        pop ax
        cmp ax, ANSWER_SIZE
        jne .wait

        mov al, [text]
        cmp al, KEEP
        je .run
        mov [exit_code], al
.run:   mov [start + 4], cs
        mov [start + 8], cs
        mov [start + 12], cs
        mov bx, start
        mov dx, shell
        mov ax, 4B00h
        int 21h
        mov al, [cs:exit_code]
exit:   mov ah, 4Ch
        int 21h

; Makes the file named at DX out of the first CX bytes of the text.
create: push cx
        xor cx, cx
        mov ah, 3Ch
        int 21h
        pop cx
        jc exit
        mov bx, ax
        mov dx, text
        mov ah, 40h
        int 21h
        mov ah, 3Eh
        int 21h
        ret

; Doorwright puts its own drive in place of each question mark.
question  db "?:\QUESTION", 0
answer    db "?:\ANSWER", 0
shell     db "Z:\COMMAND.COM", 0
exit_code db 0
start     dw 0, text + 1, 0, 5Ch, 0, 6Ch, 0
text:
