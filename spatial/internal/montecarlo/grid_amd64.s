#include "go_asm.h"
#include "textflag.h"

// func gridUpdates(on *grid, r, end wyrand) wyrand
TEXT ·gridUpdates(SB), NOSPLIT, $0-32
	MOVQ on+0(FP), R13
	MOVQ r+8(FP), SI
	MOVQ grid_codes(R13), DI
	MOVQ grid_adoption(R13), R8
	MOVQ grid_width(R13), R9
	MOVQ R9, R10
	NEGQ R10
	MOVQ $const_wyrandStep, R11
	MOVQ $const_wyrandMask, R12
	JMP  test

update:
	// AX = the fraction, and then what is left of it
	MOVQ SI, AX
	XORQ R12, AX
	MULQ SI
	XORQ DX, AX

	// BX = the address of the cell; CX = its code
	MULQ    grid_cells(R13)
	LEAQ    (DI)(DX*1), BX
	MOVBLZX (BX), CX
	TESTB   CX, CX
	JMI     done

	// DX = 256 * its code + the neighbour's
	MULQ    grid_degree(R13)
	MOVQ    grid_steps(R13)(DX*8), DX
	MOVBLZX (BX)(DX*1), DX
	MOVB    CX, DH

	// CX = twice the strategy, plus the carry of sample < chance
	SHRQ $33, AX
	ANDL $1, CX
	CMPL AX, (R8)(DX*4)
	ADCL CX, CX

	MOVL grid_changes+0(R13)(CX*4), AX
	MOVL grid_changes+16(R13)(CX*4), DX
	MOVL grid_changes+32(R13)(CX*4), CX
	ADDL AX, -1(BX)(R10*1)
	ADDL DX, -1(BX)
	ADDL CX, -1(BX)(R9*1)
	ADDQ R11, SI

test:
	CMPQ SI, end+16(FP)
	JNE  update

done:
	MOVQ SI, ret+24(FP)
	RET
