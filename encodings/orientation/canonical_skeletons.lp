% Canonical skeletons (after Lee and Honavar 2016): the smallest skeletons in which two paths leave one
% instance, and terminal sets on them.
%
% Each has a node (Side, Prefix) for each prefix of its left and right path, and for the other
% participants of their links. Two nodes are the same instance only if the schema forces it or, in a loose
% one, by choice. Every skeleton that holds both paths holds the instances and links of one of these.
%
% Reads    adjacencies.lp, model/levels.lp
%          lays_out(Skeleton, Side, Path)      Side is left or right
%          loose(Skeleton)
%          traces(Skeleton, Start, Path)    derive the terminal set of Path from this node, at lag 0
% Derives  instance(Skeleton, Node, Item, Lag)
%          same(Skeleton, Node, Other)      one instance, though perhaps at two times
%          terminal(Skeleton, Start, Path, Node, Lag)
%          brings(Path, Node, Item, Lag)   a prefix of Path, or a participant that it passes by
%          shifting(Relationship)           its links may change hands
%          mismatched(Skeleton)             some tie in it lacks exactly two ends
% Adds to  levels_wanted/1, traces/3

#include "adjacencies.lp".
#include "../model/levels.lp".
#defined lays_out/3. #defined loose/1. #defined traces/3.

% What one path brings to a skeleton: its prefixes, and the participants that it passes by.
entered_by(step(Path, Item, Via), Via) :- ends(step(Path, Item, Via), _, _).
brings(Path, Prefix, Item, Lag) :- prefix(Prefix, Path), ends(Prefix, Item, Lag).
brings(Path, step(Link, Entity, Role), Entity, Lag) :-
    brings(Path, Link, Item, Lag), participant(Item, Role, Entity, _), not entered_by(Link, Role).

% A tie has two ends: the one that a path goes on to, and the one that it came from or else a partner.
brings(Path, step(Link, Entity, Role), Entity, Lag) :-
    brings(Path, Link, Item, Lag), participant(Item, Role, Entity, _), symmetric(Item).
brings(Path, partner(Link, Role), Entity, Lag) :-
    brings(Path, Link, Item, Lag), participant(Item, Role, Entity, _), symmetric(Item), not entered_by(Link, Role).

crosses(Path, Link, Role, partner(Link, Role), Entity) :- brings(Path, partner(Link, Role), Entity, _).
crosses(Path, Prefix, Via, step(Prefix, Item, Via), Item) :- brings(Path, step(Prefix, Item, Via), _, _).
crosses(Path, Next, Role, Prefix, Item) :-
    crosses(Path, Prefix, Role, Next, _), shift(Role, 0), ends(Prefix, Item, _).

instance(Skeleton, (Side, Prefix), Item, Lag) :- lays_out(Skeleton, Side, Path), brings(Path, Prefix, Item, Lag).
stride(Skeleton, (Side, From), Via, (Side, To), Item) :-
    lays_out(Skeleton, Side, Path), crosses(Path, From, Via, To, Item).
link(Skeleton, Relationship, Role, Link, Member) :-
    stride(Skeleton, Member, Role, Link, Relationship), participant(Relationship, Role, _, _).

same(Skeleton, Node, Node) :- instance(Skeleton, Node, _, _).
same(Skeleton, Node, Third) :- same(Skeleton, Node, Other), merged(Skeleton, Other, Third).
merged(Skeleton, Other, Node) :- merged(Skeleton, Node, Other).
merged(Skeleton, (left, base(Item)), (right, base(Item))) :- instance(Skeleton, (left, base(Item)), _, _).
merged(Skeleton, Node, Other) :- stride(Skeleton, Node, Via, Other, _), jump(Via, _).
{ merged(Skeleton, Node, Other) } :-
    loose(Skeleton), instance(Skeleton, Node, Item, _), instance(Skeleton, Other, Item, _), Node < Other.

% An instance exists when a path visits it, and when one of its links does.
present(Skeleton, Node, Lag) :- instance(Skeleton, Node, _, Lag).
present(Skeleton, Node, Lag) :- timeless(Item), instance(Skeleton, Node, Item, _), ends(_, _, Lag).
present(Skeleton, Other, Lag) :- present(Skeleton, Node, Lag), merged(Skeleton, Node, Other).
present(Skeleton, Member, Lag) :- stands(Skeleton, Link, Lag), link(Skeleton, _, _, Link, Member).

% The strides of a node stand whenever it exists, except that a keyed link may change its participants.
shifting(Item) :- keyed(Item), not timeless(Item).
stands(Skeleton, Node, Lag) :- instance(Skeleton, Node, _, Lag).
stands(Skeleton, Node, Lag) :- present(Skeleton, Node, Lag), instance(Skeleton, Node, Item, _), not shifting(Item).

% A link has one participant in each role at a time. Without a key, it is known by them all.
alike(Skeleton, Relationship, Role, Link, Other, Member, Filler) :-
    link(Skeleton, Relationship, Role, Link, Member), link(Skeleton, Relationship, Role, Other, Filler),
    Link < Other.
merged(Skeleton, Member, Filler) :-
    alike(Skeleton, Relationship, _, Link, Other, Member, Filler), same(Skeleton, Link, Other),
    stands(Skeleton, Link, Lag), stands(Skeleton, Other, Lag), not symmetric(Relationship).
share(Skeleton, Relationship, Role, Link, Other) :-
    alike(Skeleton, Relationship, Role, Link, Other, Member, Filler), same(Skeleton, Member, Filler).
merged(Skeleton, Link, Other) :-
    share(Skeleton, Relationship, _, Link, Other), not keyed(Relationship), not symmetric(Relationship),
    share(Skeleton, Relationship, Role, Link, Other) : participant(Relationship, Role, _, _).

% So too for a tie, but its ends may pair off either way, which only a loose skeleton can choose.
paired(Skeleton, Relationship, Link, Other, Member) :-
    alike(Skeleton, Relationship, _, Link, Other, Member, Filler), symmetric(Relationship),
    same(Skeleton, Member, Filler).
merged(Skeleton, Link, Other) :-
    paired(Skeleton, Relationship, Link, Other, One), paired(Skeleton, Relationship, Link, Other, Second),
    One < Second, not keyed(Relationship).
mismatched(Skeleton) :-
    alike(Skeleton, Relationship, _, Link, Other, Member, _), symmetric(Relationship), same(Skeleton, Link, Other),
    stands(Skeleton, Link, Lag), stands(Skeleton, Other, Lag), not paired(Skeleton, Relationship, Link, Other, Member).
mismatched(Skeleton) :-
    link(Skeleton, Relationship, _, Link, One), link(Skeleton, Relationship, _, Link, Second), One < Second,
    symmetric(Relationship), same(Skeleton, One, Second).

% An entity that is "one" has a single such link at a time.
merged(Skeleton, Link, Other) :-
    share(Skeleton, Relationship, Role, Link, Other), participant(Relationship, Role, _, one),
    stands(Skeleton, Link, Lag), stands(Skeleton, Other, Lag).

traces(Skeleton, Start, Path) :- traces(Skeleton, Start, step(Path, _, _)).

terminal(Skeleton, Start, base(Item), Node, 0) :- traces(Skeleton, Start, base(Item)), same(Skeleton, Start, Node).
steps_to(Skeleton, Start, step(Path, Item, Role), Twin, Lag) :-
    terminal(Skeleton, Start, Path, Node, Lag), traces(Skeleton, Start, step(Path, Item, Role)), shift(Role, 0),
    stride(Skeleton, Node, Role, Next, Item), stands(Skeleton, Node, Lag), stands(Skeleton, Next, Lag),
    same(Skeleton, Next, Twin).
steps_to(Skeleton, Start, step(Path, Item, Via), Node, Lag + Change) :-
    terminal(Skeleton, Start, Path, Node, Lag), traces(Skeleton, Start, step(Path, Item, Via)),
    jump(Via, Change).

% Terminal sets burn bridges: what an earlier level of the path holds is not reached again.
levels_wanted(Path) :- traces(_, _, Path).
terminal(Skeleton, Start, Path, Node, Lag) :-
    steps_to(Skeleton, Start, Path, Node, Lag), present(Skeleton, Node, Lag),
    not revisits(Skeleton, Start, Path, Node).
revisits(Skeleton, Start, Path, Node) :-
    steps_to(Skeleton, Start, Path, Node, Lag), terminal(Skeleton, Start, Earlier, Node, Lag),
    before(Earlier, Path).
