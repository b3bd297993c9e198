package zipper.spark.catalog;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.engine.Access;
import zipper.machine.LockFile;
import zipper.settings.Settings;

/** The lock on a catalog table: one that the file system itself releases when its holder dies. */
final class CatalogLock implements Closeable {
    private final CatalogFolder folder;
    private final org.apache.hadoop.fs.Path lockFile;
    private @Nullable LockFile file;
    private @Nullable FSDataOutputStream lease;
    private long leasedFile;

    CatalogLock(CatalogFolder folder) {
        this.folder = folder;
        this.lockFile = folder.file("lock");
    }

    void take(Access access, Settings settings) throws IOException {
        FileSystem files = folder.files;
        String scheme = lockFile.toUri().getScheme();
        boolean canLock = List.of("file", "hdfs", "viewfs").contains(scheme);
        if (!canLock && !settings.spark().singleWriter()) {
            throw Failure.usage(
                    settings.table().name() + " is on " + scheme + ":, where zipper cannot lock it.",
                    "If your scheduler never lets two runs overlap, set single-writer = true.");
        }
        if (!access.dryRun()) {
            folder.create();
        }
        if (canLock && (!access.dryRun() || files.exists(lockFile))) {
            access.await(settings.table().name(), () -> scheme.equals("file") ? tryFileLock() : tryLease());
            // Whoever may write to the folder must be able to take it.
            folder.access.offer(folder.path, lockFile);
        }
    }

    private boolean tryFileLock() throws IOException {
        close();
        file = new LockFile(Path.of(lockFile.toUri().getPath()));
        return file.tryTake();
    }

    /** HDFS lets one client at a time hold a file open for writing. */
    private boolean tryLease() throws IOException {
        try {
            org.apache.hadoop.fs.Path real =
                    new org.apache.hadoop.fs.Path(folder.files.resolvePath(folder.path), lockFile.getName());
            if (!(real.getFileSystem(folder.files.getConf()) instanceof DistributedFileSystem hdfs)) {
                lease = folder.files.exists(lockFile)
                        ? folder.files.append(lockFile)
                        : folder.files.create(lockFile, false);
            } else if (hdfs.exists(real) && hdfs.getFileStatus(real).isErasureCoded()) {
                // Such a file cannot be appended to, so it makes way for a replicated one.
                return hdfs.isFileClosed(real) && hdfs.delete(real, false) && tryLease();
            } else {
                lease = hdfs.exists(real)
                        ? hdfs.append(real)
                        : hdfs.createFile(real).overwrite(false).replicate().build();
            }
            leasedFile = fileId();
            return true;
        } catch (FileAlreadyExistsException lostTheRace) {
            return false;
        } catch (RemoteException refusal) {
            if (refusal.getClassName().matches(".*(AlreadyBeingCreated|RecoveryInProgress)Exception")) {
                return false;
            }
            throw refusal;
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(file, lease);
    }

    /** False once the lock's file is deleted. */
    boolean isHeld() throws IOException {
        return file != null
                ? file.isHeld()
                : lease == null || (folder.files.exists(lockFile) && fileId() == leasedFile);
    }

    private long fileId() throws IOException {
        return folder.files.getFileStatus(lockFile) instanceof HdfsFileStatus status ? status.getFileId() : 0;
    }
}
