// Package scheduler decides which members get a copy of an object, and with how many replicas.
//
// [Decide] makes one decision from values alone: it has no client and no clock. [Plan] calls it for
// a whole set of objects until nothing changes. A [Ledger] carries what decisions know of each other.
//
// # Writing a controller
//
// Keep one Ledger and one queue of [policies.Key] values. Before the first decision, wait for the policies,
// members and Placements to be known, call [Ledger.Restore] for each stored Placement, and queue
// every source and every Placement's [TargetKey]. After that:
//
//	When this happens                       queue
//	a source or Namespace changes or goes   its Key, and [Ledger.Readers] of it
//	an object's [gate.References] change    those that it has gained or lost
//	a Placement (status too) or an
//	  Override changes or goes              its TargetKey
//	a MemberCluster changes or goes         [Ledger.Affected], from the old Fleet and its With
//	the policy set changes                  what [Concerned] returns, and [Ledger.Readers] of those
//	a decision is recorded                  what [Ledger.Record] returns, and its own key at RetryAt
//
// For each key call Decide and then Record, both under one lock, so that two decisions never count
// on the same room. Then, outside the lock, write what [Decision] describes. Pass Decide the
// Placement as it was last written, not an older one from a cache. If a write fails, queue the key again.
//
// A long decision can be made outside the lock, from [Ledger.Fork]. Record it only if [Ledger.Admits] it, and queue it
// again if [Ledger.Outdates] it.
package scheduler
