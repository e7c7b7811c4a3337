package routines

// SizeToPower is |x|^y, for a y that is not zero and whose square is in range.
func SizeToPower[F float](x F, y wide[F]) F {
	switch {
	case isNaN(x):
		return x
	case isSpecial(x) && isZero(x) == isNegative(y.head):
		return infinity[F]()
	case isSpecial(x):
		return 0
	}
	return WideExp(WideLog(x).times(y))
}

func Pow[F float](x, y F) F {
	switch {
	case isZero(y) || isUnit(x) && !isNegative(x):
		return 1
	case isNaN(y) || isNegative(x) && !isSpecial(x) && !isWhole(y):
		return nan[F]()
	}
	// From this limit on, the power of anything but one is out of range.
	return signedIf(isOdd(y), SizeToPower(x, widen(limited(y, powerOfTwo[F](digits[F]()+12)))), x)
}

func Powr[F float](x, y F) F {
	if isNaN(x) || isNaN(y) || isNegative(x) && !isZero(x) || isZero(y) && isSpecial(x) || isUnit(x) && isInfinite(y) {
		return nan[F]()
	}
	return Pow(abs(x), y)
}

func signedIf[F float](odd bool, result, base F) F {
	if odd {
		return timesSign(result, base)
	}
	return result
}

func widenInteger[F float](n int32) wide[F] { return exactSum(F(n&^255), F(n&255)) }

func Pown[F float](x F, n int32) F {
	if n == 0 {
		return 1
	}
	return signedIf(n&1 != 0, SizeToPower(x, widenInteger[F](n)), x)
}

func Rootn[F float](x F, n int32) F {
	if n == 0 || n&1 == 0 && isNegative(x) && !isZero(x) {
		return nan[F]()
	}
	return signedIf(n&1 != 0, SizeToPower(x, WideQuotient(widen(F(1)), widenInteger[F](n))), x)
}
