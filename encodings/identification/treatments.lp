% What the methods of identification share (docs/queries.md). Each is a file that says whether the variables
% picked for its roles justify its formula, in the ground graph of every skeleton.
%
% Reads    queries/back_doors.lp, queries/descendants.lp, asked/3 of queries/query.lp for Y
%          stage(Stage, Path, Attribute)   the treatments, numbered from 1 in the order in which they are set
%          picked(Role, Path, Attribute)   as facts, or chosen by search.lp
%          role(Role)                      the methods say which they have
%          justified(Method)               and derive this
% Derives  after_treatment(Path, Attribute)   it may hold a treated node or a descendant
%          selection_moves                 something that a method sets may affect which rows are selected
% Adds to  origin/3, prepared/0

#include "../queries/back_doors.lp".
#include "../queries/descendants.lp".
#defined asked/3. #defined stage/3. #defined picked/3.

prepared.

origin(Stage, Path, Attribute) :- stage(Stage, Path, Attribute).
after_treatment(Path, Attribute) :- stage(Stage, _, _), affected(Stage, Path, Attribute).
selection_moves :- falls_on(_, Node, Attribute), selected_node(Node, Attribute).
