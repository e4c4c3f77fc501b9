entity("Unit").
attribute("Unit","A").
attribute("Unit","B").
dependency(step(base("Unit"),"Unit",earlier),"A","B").
