// Package cluster shares the jobs of sweeps among computers, over NATS.
//
// A [Coordinator] serves any number of runs at once: one for agon run, and all the rounds and checks
// of a class. A [Worker] joins it and sends heartbeats, and each reply lists the runs to play. The
// coordinator offers a run's tasks on a JetStream work queue. A worker with a free thread takes an
// offer, claims the task, plays it and reports the results.
//
// The queue is never trusted to remember, since a server may restart and a cluster may be shared.
// The database says what is done, and the coordinator's leases say who is playing what. Messages
// are sealed with a key from the token, and every request is safe to repeat.
package cluster
