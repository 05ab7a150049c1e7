prelude_sources = \
    lang/prelude/core.mini \
    lang/prelude/errors.mini \
    lang/prelude/conversion.mini \
    lang/prelude/promotion.mini \
    lang/prelude/comparison.mini \
    lang/prelude/arithmetic.mini \
    lang/prelude/bits.mini \
    lang/prelude/division.mini \
    lang/prelude/powers.mini \
    lang/prelude/floats.mini \
    lang/prelude/maths.mini \
    lang/prelude/pi.mini \
    lang/prelude/tuples.mini \
    lang/prelude/abstract_arrays.mini \
    lang/prelude/ranges.mini \
    lang/prelude/arrays.mini \
    lang/prelude/indexing.mini \
    lang/prelude/vectors.mini \
    lang/prelude/copying.mini \
    lang/prelude/iteration.mini \
    lang/prelude/reductions.mini \
    lang/prelude/strings.mini \
    lang/prelude/print.mini \
    lang/prelude/show.mini \
    lang/prelude/system.mini \
    lang/prelude/refusals.mini
