package dev.turnout.engine;

import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system without its {@code chmod}, which starts a process for every file of a checkpoint. */
public final class PlainLocalFileSystem extends LocalFileSystem {
    public PlainLocalFileSystem() {
        super(new RawLocalFileSystem() {
            @Override
            public void setPermission(Path path, FsPermission permission) {
                // The process's umask decides.
            }
        });
    }
}
