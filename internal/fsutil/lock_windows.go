package fsutil

import (
	"errors"

	"golang.org/x/sys/windows"
)

func try(path string) (unlock func(), err error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	const unshared = 0
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, unshared, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return func() { windows.CloseHandle(handle) }, nil
}
