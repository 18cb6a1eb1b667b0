// Package secure tests hsqld on clusters with Kerberos, TLS and the AccessController.
// The tests start their own KDC, and their own HBases one after another.
package secure
