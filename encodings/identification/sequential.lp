% Pearl and Robins's sequential back door (docs/queries.md). The role of a variable is the stage from which on it
% is held fixed. With one stage, this is the back-door criterion.
%
% Reads    treatments.lp
% Adds to  holds_fixed/3, justified/1, role/1, sets/3, treats/3, watches/3

#include "treatments.lp".

role(Stage) :- stage(Stage, _, _).

% Each treatment is checked given all that came before it, while the later ones are set.
treats(Stage, Path, Attribute) :- stage(Stage, Path, Attribute).
watches(Stage, Path, Attribute) :- stage(Stage, _, _), asked(y, Path, Attribute).
holds_fixed(Stage, Path, Attribute) :- stage(Stage, _, _), stage(Earlier, Path, Attribute), Earlier < Stage.
holds_fixed(Stage, Path, Attribute) :- stage(Stage, _, _), picked(1..Stage, Path, Attribute).
sets(Stage, Path, Attribute) :- stage(Stage, _, _), stage(Later, Path, Attribute), Stage < Later.

held_too_soon :- stage(Stage, _, _), holds_fixed(Stage, Path, Attribute), affected(Stage, Path, Attribute).
justified(sequential) :- not held_too_soon, not selection_moves, closed(Stage) : stage(Stage, _, _).
