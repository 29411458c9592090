; DRIVES.COM exits with the number of drives that DOS can reach, for proving that nothing else is mounted.
;
; Build: nasm -o drives.com drives.asm

        cpu 186
        org 100h

        xor di, di
        mov dl, 26
.drive: mov si, folder
        mov ah, 47h             ; the drive's current folder
        int 21h
        jc .next
        inc di
.next:  dec dl
        jnz .drive
        mov ax, di
        mov ah, 4Ch
        int 21h

folder:
