; Part of monitor.asm. A usual cure for Turbo Pascal's runtime error 200 fixes the count of its delay loop
; at the largest number. That suits a fast computer, but under DOSBox every pause is 16 times too long, and
; the door seems to hang. So when a tick interrupts that loop, the count is set to what suits this machine.

LOOPS_A_MILLISECOND equ 4000    ; five instructions each, at the speed that boot.rs sets
DELAY_LOOP_SIZE     equ 20

; SS:BP is the timer's return address. DS is still the door's.
correct_delay:
        push es
        les si, [bp]
        mov di, [bp + 6]        ; in the loop, this is where its caller goes on
        sub si, di
        cmp si, DELAY_LOOP_SIZE
        jae .done
        cmp di, 8
        jb .done
        cmp byte [es:di - 8], 0A1h      ; MOV AX,[count]
        jne .done
        cmp word [es:di - 5], 0D233h    ; XOR DX,DX
        jne .done
        cmp word [es:di - 3], 05E8h     ; CALL the loop
        jne .done
        mov si, [es:di - 7]
        cmp word [si], LOOPS_A_MILLISECOND
        jbe .done
        mov word [si], LOOPS_A_MILLISECOND
.done:  pop es
        ret
