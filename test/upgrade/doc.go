// Package upgrade starts this build on a hub and its members as a released version left them.
// The recordings are in testdata/upgrade, and docs/reliability.md says how to make one.
package upgrade
