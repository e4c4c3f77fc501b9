% Pearl's front door, given some covariates (docs/queries.md).
%
% Reads    treatments.lp
% Adds to  holds_fixed/3, justified/1, origin/3, role/1, treats/3, watches/3

#include "treatments.lp".

role(mediator; covariate).

% Every directed route passes a mediator: a climb from Y that stops at them meets no treatment.
unmediated(Path, Attribute) :- asked(y, Path, Attribute).
unmediated(Above, Cause) :-
    unmediated(Node, Effect), not picked(mediator, Node, Effect), lifted_edge(Node, Effect, up, Above, Cause).
bypassed :- unmediated(Node, Attribute), overlap(Node, Attribute, Path), stage(_, Path, Attribute).

% No back door leads from the treatment to the mediators, and the treatment closes those from them to Y.
treats(first_leg, Path, Attribute) :- stage(_, Path, Attribute).
watches(first_leg, Path, Attribute) :- picked(mediator, Path, Attribute).
treats(second_leg, Path, Attribute) :- picked(mediator, Path, Attribute).
watches(second_leg, Path, Attribute) :- asked(y, Path, Attribute).
holds_fixed(second_leg, Path, Attribute) :- stage(_, Path, Attribute).
holds_fixed((first_leg; second_leg), Path, Attribute) :- picked(covariate, Path, Attribute).

origin(mediator, Path, Attribute) :- picked(mediator, Path, Attribute).
out_of_turn :- picked(covariate, Path, Attribute), after_treatment(Path, Attribute).
out_of_turn :- holds_fixed(second_leg, Path, Attribute), affected(mediator, Path, Attribute).

justified(front_door) :-
    not bypassed, closed(first_leg), closed(second_leg), not out_of_turn, not selection_moves.
