% The oracle's answer to any number of questions of Definition 6 (docs/soundness.md, the oracle). Ground this with
% separation/sound.lp or tagg/separation.lp. The questions that share Y and Z share one ball.
%
% Reads    given/3 and arrives/4 of separation/bayes_ball.lp, connected/3 of separation/sound.lp,
%          route/7 of model/paths.lp
% Derives  meets(Query, Path, Attribute)   every other variable is outside Z, and independent of Y given Z

#defined route/7. #defined given/3. #defined arrives/4. #defined connected/3.

meets(Query, Path, Attribute) :- connected(Query, Path, Attribute).
meets(Query, Path, Attribute) :- given(Query, Path, Attribute), route(Path, _, _, _, _, _, _).

% A variable that the ball reaches may be a cause in its own right, even if another one in Z holds its nodes.
meets(Query, Path, Attribute) :- arrives(Query, Path, Attribute, _).
