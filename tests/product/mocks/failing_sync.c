/* A file system whose fsync fails with the error number in SYNC_ERROR. */
#include <errno.h>
#include <stdlib.h>

int fsync(int file) {
    (void)file;
    errno = atoi(getenv("SYNC_ERROR"));
    return -1;
}
