% Scenes: the smallest skeletons in which two paths leave one instance, and terminal sets on them.
%
% A scene has a node (Item, Side, Prefix) for each prefix of its left and right path, and for the other
% participants of their links. Two nodes are the same instance only if the schema forces it or, in a loose
% scene, by choice. Every skeleton that holds both paths holds the instances and links of some such scene.
%
% Reads    arms.lp
%          scene(Scene, Side, Path)   Side is left or right
%          loose(Scene)
%          follow(Scene, Start, Path)    derive the terminal set of Path from this node, at lag 0
% Derives  node(Scene, Node, Lag)
%          same(Scene, Node, Other)      one instance, though perhaps at two times
%          arrives(Scene, Start, Path, Node, Lag)

#include "arms.lp".
#defined scene/3. #defined loose/1. #defined follow/3.

node(Scene, (Item, Side, Path), Lag) :- scene(Scene, Side, Path), ends(Path, Item, Lag).
stride(Scene, (From, Side, Path), Via, (Item, Side, step(Path, Item, Via))) :-
    node(Scene, (Item, Side, step(Path, Item, Via)), _), ends(Path, From, _).
node(Scene, (Item, Side, Path), Lag) :- stride(Scene, (Item, Side, Path), _, _), ends(Path, Item, Lag).

% A link brings along the participants that the path passes by.
entered_by(step(Path, Item, Via), Via) :- ends(step(Path, Item, Via), _, _).
bystander(Path, Role, Entity) :- ends(Path, Item, _), participant(Item, Role, Entity, _), not entered_by(Path, Role).
node(Scene, (Entity, Side, step(Path, Entity, Role)), Lag) :- node(Scene, (_, Side, Path), Lag), bystander(Path, Role, Entity).

same(Scene, Node, Node) :- node(Scene, Node, _).
same(Scene, Other, Node) :- same(Scene, Node, Other).
same(Scene, Node, Third) :- same(Scene, Node, Other), same(Scene, Other, Third).
same(Scene, (Item, left, base(Item)), (Item, right, base(Item))) :- node(Scene, (Item, left, base(Item)), 0).
same(Scene, Node, Other) :- stride(Scene, Node, (earlier; later), Other).
{ same(Scene, (Item, Side, Path), (Item, Flank, Other)) } :-
    loose(Scene), node(Scene, (Item, Side, Path), _), node(Scene, (Item, Flank, Other), _), (Side, Path) < (Flank, Other).

joined(Scene, Node, Role, Other; Scene, Other, Role, Node) :- stride(Scene, Node, Role, Other), shift(Role, 0).
joined(Scene, Node, Role, Twin; Scene, Twin, Role, Node) :- joined(Scene, Node, Role, Other), same(Scene, Other, Twin).

% An instance exists when a path visits it, and when one of its links does.
present(Scene, Node, Lag) :- node(Scene, Other, Lag), same(Scene, Other, Node).
present(Scene, Member, Lag) :-
    present(Scene, (Item, Side, Path), Lag), relationship(Item), joined(Scene, (Item, Side, Path), _, Member).
present(Scene, (Item, Side, Path), Lag) :- timeless(Item), node(Scene, (Item, Side, Path), _), ends(_, _, Lag).

% A single-valued move reaches one instance at a time, and a link is known by its participants.
same(Scene, (Item, Side, Path), (Item, Flank, Other)) :-
    joined(Scene, (From, Via, Prefix), Role, (Item, Side, Path)), single(From, Item, Role),
    joined(Scene, (From, Via, Prefix), Role, (Item, Flank, Other)),
    present(Scene, (Item, Side, Path), Lag), present(Scene, (Item, Flank, Other), Lag).
share(Scene, (Item, Side, Path), Role, (Item, Flank, Other)) :-
    joined(Scene, (Item, Side, Path), Role, Member), relationship(Item), joined(Scene, Member, Role, (Item, Flank, Other)).
same(Scene, (Item, Side, Path), Other) :-
    share(Scene, (Item, Side, Path), _, Other),
    share(Scene, (Item, Side, Path), Role, Other) : participant(Item, Role, _, _).

follow(Scene, Start, Path) :- follow(Scene, Start, step(Path, _, _)).

arrives(Scene, Start, base(Item), Node, 0) :- follow(Scene, Start, base(Item)), same(Scene, Start, Node).
lands(Scene, Start, step(Path, Item, Role), (Item, Side, Prefix), Lag) :-
    arrives(Scene, Start, Path, Node, Lag), follow(Scene, Start, step(Path, Item, Role)),
    joined(Scene, Node, Role, (Item, Side, Prefix)).
lands(Scene, Start, step(Path, Item, Via), Node, Lag + Change) :-
    arrives(Scene, Start, Path, Node, Lag), follow(Scene, Start, step(Path, Item, Via)), shift(Via, Change), Change != 0.

% Terminal sets burn bridges: what an earlier level of the path holds is not reached again.
before(Path, step(Path, Item, Via)) :- follow(_, _, step(Path, Item, Via)).
before(Earlier, step(Path, Item, Via)) :- follow(_, _, step(Path, Item, Via)), before(Earlier, Path).
arrives(Scene, Start, Path, Node, Lag) :-
    lands(Scene, Start, Path, Node, Lag), present(Scene, Node, Lag), not revisits(Scene, Start, Path, Node).
revisits(Scene, Start, Path, Node) :-
    lands(Scene, Start, Path, Node, Lag), before(Earlier, Path), arrives(Scene, Start, Earlier, Node, Lag).
