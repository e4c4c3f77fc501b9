% Instruments, given some covariates (docs/queries.md). The role instrument(Stage) serves that treatment.
%
% Reads    treatments.lp
% Derives  own_instrument(Path, Attribute)   a treatment that needs no other
% Adds to  given/3, intervened/3, justified/1, role/1, source/3

#include "treatments.lp".

role(covariate).
role(instrument(Stage)) :- stage(Stage, _, _).

% Once the treatments are set, an instrument is independent of Y. It is not independent of its treatment.
source(exclusion, Path, Attribute) :- asked(y, Path, Attribute).
intervened(exclusion, Path, Attribute) :- stage(_, Path, Attribute).
source(relevance, Path, Attribute) :- stage(_, Path, Attribute).
given((exclusion; relevance), Path, Attribute) :- picked(covariate, Path, Attribute).

% Several treatments must move apart. They do if each has a direct cause of its own.
several_stages :- stage(2, _, _).
direct(Stage, Path, Cause) :- stage(Stage, Node, Effect), lifted_edge(Node, Effect, up, Path, Cause).
serves(Stage, Path, Attribute) :-
    picked(instrument(Stage), Path, Attribute), not after_treatment(Path, Attribute),
    not connected(exclusion, Path, Attribute), not blocked(relevance, Path, Attribute),
    arrives(relevance, Path, Attribute, _), direct(Stage, Path, Attribute) : several_stages.

% Of several treatments, one without a back door is its own instrument, unless another one affects it.
confounded_stage(Stage) :-
    stage(Stage, Path, Attribute), arrives(exclusion, Node, Attribute, down), overlap(Node, Attribute, Path).
confounded_stage(Stage) :-
    stage(Stage, Path, Attribute), stage(Other, _, _), Other != Stage, affected(Other, Path, Attribute).
own_instrument(Path, Attribute) :- stage(Stage, Path, Attribute), several_stages, not confounded_stage(Stage).

served(Stage) :- serves(Stage, _, _).
served(Stage) :- stage(Stage, Path, Attribute), own_instrument(Path, Attribute).

misused :- picked(instrument(Stage), Path, Attribute), not serves(Stage, Path, Attribute).
misused :- serves(Stage, Path, Attribute), serves(Other, Path, Attribute), Stage < Other.
misused :- picked(covariate, Path, Attribute), after_treatment(Path, Attribute).
justified(instrument) :- serves(_, _, _), not misused, not selection_moves, served(Stage) : stage(Stage, _, _).

% A direct cause is the surest to move its treatment, so take one even for more covariates, and then take all.
:~ stage(Stage, _, _), not serves(Stage, Path, Attribute) : direct(Stage, Path, Attribute). [1@4, Stage]
:~ serves(Stage, Path, Attribute), direct(Stage, Path, Attribute). [-1@2, Path, Attribute]
:~ serves(Stage, Path, Attribute), not direct(Stage, Path, Attribute). [1@2, Path, Attribute]
