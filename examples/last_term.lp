% The cheapest set that separates a student's grades from those of the term before,
% using only last term's data. A variable costs as much as its path is long.

about(q, "[Student].gpa").
{ given(q, Variable) } :- lag_of(Variable, 1).
:- not independent(q, "[Student, Student(t-1)].gpa").

#minimize { Hops, Variable : given(q, Variable), hops_of(Variable, Hops) }.
#show given/2.
