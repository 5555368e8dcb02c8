// Package agents tests outside agents through the command line: their faults, their limits and their files.
package agents
