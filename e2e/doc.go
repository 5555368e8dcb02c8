// Package e2e tests the whole program, as its users run it. It has only tests.
package e2e
