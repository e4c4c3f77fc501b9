% Which arrows of a best orientation are drawn, and why each other one is not (docs/verification.md).
% No single answer set of weighted.lp can tell, so this file reads what the searches among them found.
%
% Reads    graded(From, To, Grade)   a same-time arrow of the best orientation. Grade is "oriented" if no rival
%                                    turns it, "undecided" if time ran out, and otherwise says what a rival needs:
%                                    the same verdicts ("unidentifiable"), fewer ("weak") or others ("conflict").
%          given_up(One, Middle, Other)   the best orientation overrules the verdict on this triple
%          upheld(One, Middle, Other)     it keeps this one. One may be past(Attribute).
%          unjudged(Middle, End)     a same-time edge of a triple that has no verdict
%          unaided(From, To)         this arrow is "oriented" without the background knowledge
%          plausible(From, To)       an arrow of some graph that fits about as well as the best
% Derives  arrow_status(From, To, Status)   Status is one of the grades, and only "oriented" is drawn

#defined graded/3. #defined given_up/3. #defined upheld/3.
#defined unjudged/2. #defined unaided/2. #defined plausible/2.

% An arrow that a rival turns is in conflict if a verdict on it was overruled.
disputed(End, Middle; Middle, End) :- given_up(One, Middle, Other), End = (One; Other).
revised(From, To, "conflict") :- graded(From, To, ("unidentifiable"; "weak")), disputed(From, To).

% Given more data, a triple without a verdict might orient its open edge, and the open edges beyond it.
left_open(From, To; To, From) :- graded(From, To, "unidentifiable"), not disputed(From, To).
in_doubt(Middle) :- unjudged(Middle, End), left_open(Middle, End).
in_doubt(Next) :- in_doubt(Attribute), left_open(Attribute, Next).
revised(From, To, "weak") :- graded(From, To, _), left_open(From, To), in_doubt(From).

% One missed edge can fake a collider, which a plausible graph with the arrow turned gives away. It does not
% speak against knowledge, which it ignores, nor against a verdict that rests on the order of time.
timed(Middle, End; End, Middle) :- upheld(past(_), Middle, End).
revised(From, To, "weak") :-
    graded(From, To, "oriented"), plausible(To, From), unaided(From, To), not timed(From, To).

arrow_status(From, To, Status) :- revised(From, To, Status).
arrow_status(From, To, Grade) :- graded(From, To, Grade), not revised(From, To, _).
