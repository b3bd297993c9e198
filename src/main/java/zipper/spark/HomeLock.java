package zipper.spark;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;
import zipper.diagnostics.Failure;
import zipper.engine.Access;
import zipper.settings.Settings;

/** The lock on a catalog table: one that the file system itself releases when its holder dies. */
final class HomeLock implements Closeable {
    private @Nullable Closeable held;

    private HomeLock() {}

    static Closeable take(Home home, Access access, Settings settings) throws IOException {
        HomeLock lock = new HomeLock();
        FileSystem files = home.files();
        String scheme = home.lockFile().toUri().getScheme();
        boolean canLock = List.of("file", "hdfs", "viewfs").contains(scheme);
        if (!canLock && !requireNonNull(settings.spark()).singleWriter()) {
            throw Failure.usage(
                    settings.table().name() + " is on " + scheme + ":, where zipper cannot lock it.",
                    "If your scheduler never lets two runs overlap, set single-writer = true.");
        }
        if (!access.dryRun()) {
            home.create();
        }
        if (canLock && (!access.dryRun() || files.exists(home.lockFile()))) {
            access.await(
                    settings.table().name(),
                    () -> scheme.equals("file") ? lock.tryFileLock(home) : lock.tryLease(home));
        }
        return lock;
    }

    private boolean tryFileLock(Home home) throws IOException {
        FileChannel channel = FileChannel.open(
                Path.of(home.lockFile().toUri().getPath()), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!Access.tryLock(channel)) {
            channel.close();
            return false;
        }
        held = channel;
        return true;
    }

    /** HDFS lets one client at a time hold a file open for writing. */
    private boolean tryLease(Home home) throws IOException {
        try {
            held = home.files().exists(home.lockFile())
                    ? home.files().append(home.lockFile())
                    : home.files().create(home.lockFile(), false);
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
        if (held != null) {
            held.close();
        }
    }
}
