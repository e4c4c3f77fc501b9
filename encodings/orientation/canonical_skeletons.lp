% Scenes: the smallest skeletons in which two paths leave one instance, and terminal sets on them.
%
% A scene has a node (Side, Prefix) for each prefix of its left and right path, and for the other
% participants of their links. Two nodes are the same instance only if the schema forces it or, in a loose
% scene, by choice. Every skeleton that holds both paths holds the instances and links of some such scene.
%
% Reads    adjacencies.lp
%          scene(Scene, Side, Path)      Side is left or right
%          loose(Scene)
%          follow(Scene, Start, Path)    derive the terminal set of Path from this node, at lag 0
% Derives  node(Scene, Node, Item, Lag)
%          same(Scene, Node, Other)      one instance, though perhaps at two times
%          arrives(Scene, Start, Path, Node, Lag)

#include "adjacencies.lp".
#defined scene/3. #defined loose/1. #defined follow/3.

% What one path brings to a scene: its prefixes, and the participants that it passes by.
entered_by(step(Path, Item, Via), Via) :- prefix(step(Path, Item, Via)).
brings(Path, Path, Item, Lag) :- adjacent(_, _, _, Path), ends(Path, Item, Lag).
brings(Path, Prefix, Item, Lag) :- brings(Path, step(Prefix, _, _), _, _), ends(Prefix, Item, Lag).
brings(Path, step(Link, Entity, Role), Entity, Lag) :-
    brings(Path, Link, Item, Lag), participant(Item, Role, Entity, _), not entered_by(Link, Role).
crosses(Path, Prefix, Via, step(Prefix, Item, Via), Item) :- brings(Path, step(Prefix, Item, Via), _, _).
crosses(Path, Next, Role, Prefix, Item) :-
    crosses(Path, Prefix, Role, Next, _), shift(Role, 0), ends(Prefix, Item, _).

node(Scene, (Side, Prefix), Item, Lag) :- scene(Scene, Side, Path), brings(Path, Prefix, Item, Lag).
stride(Scene, (Side, From), Via, (Side, To), Item) :-
    scene(Scene, Side, Path), crosses(Path, From, Via, To, Item).
link(Scene, Relationship, Role, Link, Member) :-
    stride(Scene, Member, Role, Link, Relationship), participant(Relationship, Role, _, _).

same(Scene, Node, Node) :- node(Scene, Node, _, _).
same(Scene, Node, Third) :- same(Scene, Node, Other), merged(Scene, Other, Third).
merged(Scene, Other, Node) :- merged(Scene, Node, Other).
merged(Scene, (left, base(Item)), (right, base(Item))) :- node(Scene, (left, base(Item)), _, _).
merged(Scene, Node, Other) :- stride(Scene, Node, Via, Other, _), jump(Via, _).
{ merged(Scene, Node, Other) } :-
    loose(Scene), node(Scene, Node, Item, _), node(Scene, Other, Item, _), Node < Other.

% An instance exists when a path visits it, and when one of its links does.
present(Scene, Node, Lag) :- node(Scene, Node, _, Lag).
present(Scene, Node, Lag) :- timeless(Item), node(Scene, Node, Item, _), ends(_, _, Lag).
present(Scene, Other, Lag) :- present(Scene, Node, Lag), merged(Scene, Node, Other).
present(Scene, Member, Lag) :- stands(Scene, Link, Lag), link(Scene, _, _, Link, Member).

% The strides of a node stand whenever it exists, except that a keyed link may change its participants.
shifting(Item) :- keyed(Item), not timeless(Item).
stands(Scene, Node, Lag) :- node(Scene, Node, _, Lag).
stands(Scene, Node, Lag) :- present(Scene, Node, Lag), node(Scene, Node, Item, _), not shifting(Item).

% A link has one participant in each role at a time. Without a key, it is known by them all.
alike(Scene, Relationship, Role, Link, Other, Member, Filler) :-
    link(Scene, Relationship, Role, Link, Member), link(Scene, Relationship, Role, Other, Filler), Link < Other.
merged(Scene, Member, Filler) :-
    alike(Scene, _, _, Link, Other, Member, Filler), same(Scene, Link, Other),
    stands(Scene, Link, Lag), stands(Scene, Other, Lag).
share(Scene, Relationship, Role, Link, Other) :-
    alike(Scene, Relationship, Role, Link, Other, Member, Filler), same(Scene, Member, Filler).
merged(Scene, Link, Other) :-
    share(Scene, Relationship, _, Link, Other), not keyed(Relationship),
    share(Scene, Relationship, Role, Link, Other) : participant(Relationship, Role, _, _).

% An entity that is "one" has a single such link at a time.
merged(Scene, Link, Other) :-
    share(Scene, Relationship, Role, Link, Other), participant(Relationship, Role, _, one),
    stands(Scene, Link, Lag), stands(Scene, Other, Lag).

follow(Scene, Start, Path) :- follow(Scene, Start, step(Path, _, _)).

arrives(Scene, Start, base(Item), Node, 0) :- follow(Scene, Start, base(Item)), same(Scene, Start, Node).
lands(Scene, Start, step(Path, Item, Role), Twin, Lag) :-
    arrives(Scene, Start, Path, Node, Lag), follow(Scene, Start, step(Path, Item, Role)), shift(Role, 0),
    stride(Scene, Node, Role, Next, Item), stands(Scene, Node, Lag), stands(Scene, Next, Lag),
    same(Scene, Next, Twin).
lands(Scene, Start, step(Path, Item, Via), Node, Lag + Change) :-
    arrives(Scene, Start, Path, Node, Lag), follow(Scene, Start, step(Path, Item, Via)),
    jump(Via, Change).

% Terminal sets burn bridges: what an earlier level of the path holds is not reached again.
before(Path, step(Path, Item, Via)) :- follow(_, _, step(Path, Item, Via)).
before(Earlier, step(Path, Item, Via)) :- follow(_, _, step(Path, Item, Via)), before(Earlier, Path).
arrives(Scene, Start, Path, Node, Lag) :-
    lands(Scene, Start, Path, Node, Lag), present(Scene, Node, Lag), not revisits(Scene, Start, Path, Node).
revisits(Scene, Start, Path, Node) :-
    lands(Scene, Start, Path, Node, Lag), arrives(Scene, Start, Earlier, Node, Lag), before(Earlier, Path).
