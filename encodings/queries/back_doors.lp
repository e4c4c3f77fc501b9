% Whether some variables close every back door from a treatment to an outcome, for any number of checks
% (docs/soundness.md). A back door is a walk from the outcome that falls onto the treatment, which is given.
%
% Reads    separation/sound.lp, both_ways/0 of query.lp
%          treats(Check, Path, Attribute), watches(Check, Path, Attribute)   the treatment and the outcome
%          holds_fixed(Check, Path, Attribute)
%          sets(Check, Path, Attribute)   the check is made after this is set
% Derives  closed(Check)
%          leaks(Ball)   ball(Check, y) from the outcome, or ball(Check, x) from the treatment, proves nothing
% Adds to  arrives/4, given/3, intervened/3, rolling/1, source/3

#include "../separation/sound.lp".
#defined treats/3. #defined watches/3. #defined holds_fixed/3. #defined sets/3. #defined both_ways/0.

rolls_from(Check, y) :- watches(Check, _, _).
rolls_from(Check, x) :- watches(Check, _, _), both_ways.
rolling(ball(Check, Side)) :- rolls_from(Check, Side).

given(ball(Check, Side), Path, Attribute) :- rolls_from(Check, Side), treats(Check, Path, Attribute).
given(ball(Check, Side), Path, Attribute) :- rolls_from(Check, Side), holds_fixed(Check, Path, Attribute).
intervened(ball(Check, Side), Path, Attribute) :- rolls_from(Check, Side), sets(Check, Path, Attribute).

source(ball(Check, y), Path, Attribute) :- watches(Check, Path, Attribute).
leaks(ball(Check, y)) :-
    arrives(ball(Check, y), Node, Attribute, down), overlap(Node, Attribute, Path), treats(Check, Path, Attribute).

arrives(ball(Check, x), Path, Attribute, down) :- both_ways, treats(Check, Path, Attribute), not empty(Path).
leaks(ball(Check, x)) :- connected(ball(Check, x), Path, Attribute), watches(Check, Path, Attribute).

closed(Check) :- rolls_from(Check, Side), not leaks(ball(Check, Side)).
