// Package cluster tests coordinators and workers as processes, with real NATS servers. It has only tests.
package cluster
