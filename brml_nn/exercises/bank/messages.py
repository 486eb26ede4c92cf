"""The feedback on mistakes that several kinds of question share."""

GAVE_SIGMA = "That is the bandwidth σ. The question asks for its square, σ²."
SQUARED_VARIANCE = "You squared σ². The number given is already σ², so use it as it is."
MISSING_TWO = "You left out the 2 in the kernel's exponent. The exponent is −r²/(2σ²)."
BASE_TEN = "You used the logarithm to base 10. Use the natural logarithm, ln on a calculator."
GAVE_DISTANCE = "That is the distance. The question asks for the squared distance."
UNIFORM_GAPS = (
    "You treated all gaps as equally likely. They are not: more pairs of rows have a short gap "
    "than a long one."
)
