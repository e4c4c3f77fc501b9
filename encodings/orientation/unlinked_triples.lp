% The unshielded triples of section 7 where no adjacency crosses a link, and no attribute has one value for life.
% Each ground graph is then one row of time points, so triples.lp and tagg/triples.lp both come to this rule.
%
% Reads    adjacent/4 of knowledge.lp
% Adds to  triple/4

#defined adjacent/4.

triple(Middle, adjacency(0, Base, Near), adjacency(Lag, Path, Far), Path) :-
    adjacent(Near, Middle, 0, Base), adjacent(Far, Middle, Lag, Path),
    (Far, Lag) != (Near, 0), not adjacent(Far, Near, Lag, Path).
