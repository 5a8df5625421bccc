//go:build weftdebug

package jobs

// checkElements makes a view repeat its access check for every element.
const checkElements = true
