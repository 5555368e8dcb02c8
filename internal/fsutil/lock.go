package fsutil

// TryLock takes the lock that a file stands for. It returns nil if another has it.
func TryLock(path string) (unlock func(), err error) { return try(path) }
