Bay_Texts:
Cove_Texts:
	const_def 1
	text_entry DiverScript, TEXT_DIVER
	text_entry CrateText, TEXT_CRATE
	text_entry SignText, TEXT_SIGN

DiverScript:
	db 8
	ld hl, .greeting
	jp PrintText
.greeting
	text_far _DiverText
	db "@"

CrateText:
	text "ROPE"
	done

SignText:
	text_far _SignText
	db "@"

_DiverText:
	text "AHOY"
	done

_SignText:
	text "COVE"
	line "AHEAD"
	done
