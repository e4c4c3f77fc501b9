"""Every number that can change a result, each with its source or the measurement that needs it.

The benchmarks named here are those of docs/evaluation.md.
"""

# Least squares

RANK_TOLERANCE = 1e-10
"""A column with a smaller share of its variance left is constant. Cross products square the condition
number, so double precision resolves no more than about 1e-14."""

FEWEST_ROWS = 8
"""Two variables are tested only if so many rows hold both. Below it, even a correlation of 0.8 would not
reach the level of 0.01."""

ROWS_PER_COLUMN = 3
"""The criterion chooses at most one column for so many degrees of freedom. Its chi-squared approximation
fails as a fit nears saturation."""

# Terms

KNOTS = 5
"""Of a natural spline, at the quantiles 0.05 to 0.95 (Harrell, Regression Modeling Strategies, 2.4.6)."""

MOST_LABELS = 200
"""Labels, or values of a number that may be a code, that get a column each. The countries of the world fit,
and the work grows with the square."""

TREND_DEGREES = (1, 3, 6)
"""The polynomials on offer as a trend."""

FENCE = 3
"""The score clips values so many interquartile ranges beyond the quartiles: Tukey's far fences."""

CLIPPED = 0.01
"""But it clips no more than this share at either end. The paper's generator needs that: there a set that is
seldom filled can put all the rows that show its effect beyond a fence."""

# The criterion

NONLINEAR_RIVALS = 4
"""A nonlinear term is taken to be so many times less likely than a line."""

DEEPEST_LAG = 31
"""The deepest lag that is tried unasked: the days of a month."""

KEPT_ROWS = 2 / 3
"""A lag is tried unasked only if this share of the rows with any past has a past so deep."""

HARDLY = 0.05
"""A cause with a smaller share of its variance within groups is also judged between them."""

SLOW = 0.75
"""A slow level's evidence keeps so much weight each period, as in the Kalman filter for a random walk whose
steps have a twelfth of the noise's variance. Anything quicker passes for the effect's own past."""

RIVAL_MARGIN = 4.0
"""A graph whose criterion is within this of the best is a rival (Burnham and Anderson, Model Selection and
Multimodel Inference, 2.6)."""

# The variance

HORIZON = 40
"""The periods for which an impulse response is followed. At a persistence of 0.9, 1.5% of it is left."""

NICKELL_INFLATION = 5
"""Fitted: the correction for Nickell's bias is itself estimated."""

SPENT_UNITS = 6
"""Fitted: the degrees of freedom that a fit takes from the independent units among tied rows."""

FEWEST_UNITS = 2.5
"""Fitted: those units never count as fewer."""

BAND_GROWTH = 1.6
"""Each band of distances in time reaches so many times as far as the last."""

DISTINCT_KERNELS = 0.03
"""Kernels with a smaller share of their own count as one."""

# Limits on work

MOST_CELLS = 4_000_000
"""Rows times columns of one regression. A larger table is sampled."""

SMALLEST_SAMPLE = 10_000
"""No sample has fewer rows, so a partial correlation of 0.04 always shows."""

NONLINEAR_COLUMNS = 20
"""A fit with so many gets no further nonlinear term. On ggplot2's diamonds it would take several hundred."""

ROUNDS = 4
"""Of offering terms, and of fitting hidden factors."""

INTERACTING = 30
"""Interactions are sought among so many columns, which are ranked by evidence."""

REPAIRS = 40
"""The reversals that the order search tries after each jump."""

CHOICES = 250
"""The fits that it may spend on each attribute. On a dense graph, small gains never end."""

PROBES = 16
"""Random vectors for a trace (Hutchinson 1989)."""

# Learning

ALPHA = 0.01
"""The nominal false discovery rate."""

NEAR = 10
"""A candidate within this multiple of the level is tested, and listed as a near miss if it fails."""

SEPARATED = 0.05
"""A second look takes two variables for independent above this p-value."""

ARROW_MARGIN = 1.0
"""An arrow is drawn only if reversing it loses so much log likelihood: Akaike's price of a parameter."""

MARK_MARGIN = 6
"""A mark must hold in every account of the facts within this log likelihood of the best. With two hidden
series (benchmarks.marks), 4 makes 0.92 of the marks right and 6 makes 0.97."""

MOST_WITNESSES = 4
"""The neighbours of a cause that are tested against its effect. Each costs two tests."""

CONFLICTS = 2_500
"""The solver's effort on one search, about a quarter of a second. Past it, weights are rounded down."""

PAPER_LEAST_EFFECT = 0.01
"""Section 8.2 of the paper calls a smaller squared partial correlation independence."""

# Effects

FEWEST_CLUSTERS = 5
"""With fewer, two arms leave under three degrees of freedom, and Student's t has no finite variance."""

WEAKEST_INSTRUMENT = 10
"""Below this first-stage F, two-stage least squares is biased and its interval too short (Staiger
and Stock 1997)."""

NO_LIKE = 0.02
"""A kind of row has no like in the other arm if it is this much rarer there. In arms of equal size, that is a
propensity score beyond 0.02 or 0.98."""

LEADS = 3
"""The periods before a start in which the treated are compared with the others."""
