% Background knowledge, and the directions that it and time impose (section 7 for time; docs/learning.md).
% An attribute is a pair (Item, Name). In a statement, the Path `any` stands for every path.
%
% Reads    adjacent(Cause, Effect, Lag, Path)   Path leads from Effect's item to Cause's;
%                                               a same-time adjacency is given from both ends
%          tier(Attribute, Rank)
%          no_causes(Attribute), exogenous(Attribute)
%          required(Cause, Effect, Lag, Path), forbidden(Cause, Effect, Lag, Path)
%          not_adjacent(Cause, Effect, Lag, Path)   given from both ends, like adjacent
%          instruments(Cause, Effect, Lag, Path)    Cause acts on the rest only through Effect
%          considered(Cause, Effect, Lag)       judge these too, though they are not adjacent
% Derives  excluded(Cause, Effect, Lag, Path, Statement)   this sort of statement bars the dependency
%          edge(Attribute, Other)               adjacent at the same time, along some path
%          imposed(From, To, Rule, Reason)      From is past(Attribute) for a lagged dependency
% Adds to  considered/3

#defined adjacent/4. #defined tier/2. #defined no_causes/1. #defined exogenous/1.
#defined required/4. #defined forbidden/4. #defined not_adjacent/4. #defined instruments/4.

held(Cause, Effect, Lag, Path) :- adjacent(Cause, Effect, Lag, Path).
held(Cause, Effect, Lag, Path) :- required(Cause, Effect, Lag, Path).
considered(Cause, Effect, Lag) :- held(Cause, Effect, Lag, _).

excluded(Cause, Effect, 0, any, tiers) :-
    considered(Cause, Effect, 0), tier(Cause, Later), tier(Effect, Earlier), Earlier < Later.
excluded(Cause, Effect, Lag, any, no_causes) :- considered(Cause, Effect, Lag), no_causes(Effect).
excluded(Cause, Effect, Lag, any, exogenous) :- considered(Cause, Effect, Lag), exogenous(Effect).
excluded(Cause, Effect, Lag, Path, forbidden) :- forbidden(Cause, Effect, Lag, Path).
excluded(Cause, Effect, Lag, Path, not_adjacent) :- not_adjacent(Cause, Effect, Lag, Path).

% An instrument's other edges stay open: where its effect is confounded, tests keep edges that are not causal.
excluded(Effect, Cause, 0, any, instruments) :- instruments(Cause, Effect, 0, _).

edge(Cause, Effect; Effect, Cause) :- held(Cause, Effect, 0, _).

imposed(past(Cause), Effect, "temporal precedence", none) :- held(Cause, Effect, Lag, _), Lag > 0.
imposed(Cause, Effect, "knowledge", required) :- required(Cause, Effect, 0, _).

% All same-time dependencies between two attributes point the same way, so barring one turns them all.
imposed(Effect, Cause, "knowledge", Statement) :-
    held(Cause, Effect, 0, Path), excluded(Cause, Effect, 0, (Path; any), Statement).

% A lagged dependency has no reverse to fall back on.
:- held(Cause, Effect, Lag, Path), excluded(Cause, Effect, Lag, (Path; any), _), Lag > 0.
