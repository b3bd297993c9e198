package zipper.spill;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PipelineTest {
    private final AtomicInteger taken = new AtomicInteger();
    private final List<Integer> delivered = new ArrayList<>();

    private IOFunction<Integer, Integer> upTo(int count) {
        return used -> taken.get() < count ? taken.getAndIncrement() : null;
    }

    private static List<Integer> range(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    /** Lets a later item overtake this one. With a single core there is no thread that could. */
    private static void await(CountDownLatch later) throws InterruptedIOException {
        try {
            assertThat(Pipeline.THREADS == 1 || later.await(1, MINUTES)).isTrue();
        } catch (InterruptedException interrupted) {
            throw new InterruptedIOException();
        }
    }

    @Test
    void itemsAreDeliveredInTheirOrderThoughLaterOnesFinishFirst() throws IOException {
        CountDownLatch second = new CountDownLatch(1);
        Pipeline.run(upTo(1000), item -> false, () -> item -> {
            if (item == 1) {
                await(second);
            } else if (item == 2) {
                second.countDown();
            }
            return () -> delivered.add(item);
        });
        assertThat(delivered).isEqualTo(range(1000));
    }

    static Stream<Throwable> errors() {
        return Stream.of(new IOException(), new IllegalStateException(), new OutOfMemoryError());
    }

    @ParameterizedTest
    @MethodSource("errors")
    void theEarliestItemsErrorIsThrownThoughALaterOneCameFirst(Throwable earliest) {
        CountDownLatch later = new CountDownLatch(1);
        assertThatThrownBy(() -> Pipeline.run(upTo(1000), item -> false, () -> item -> {
                    if (item == 5) {
                        await(later);
                        Threads.rethrow(earliest);
                    } else if (item == 6) {
                        later.countDown();
                        throw new IOException("later");
                    }
                    return () -> delivered.add(item);
                }))
                .isSameAs(earliest);
        assertThat(delivered).isEqualTo(range(5));
        assertThat(taken).hasValueLessThanOrEqualTo(5 + Pipeline.THREADS);
    }

    @Test
    void aSourceThatFailsIsNotAskedAgainAndWhatItGaveIsDelivered() {
        IOFunction<Integer, Integer> source = used -> {
            if (taken.incrementAndGet() > 5) {
                throw new IOException("unreadable");
            }
            return taken.get() - 1;
        };
        assertThatThrownBy(() -> Pipeline.run(source, item -> false, () -> item -> () -> delivered.add(item)))
                .hasMessage("unreadable");
        assertThat(delivered).isEqualTo(range(5));
        assertThat(taken).hasValue(6);
    }

    @Test
    void nothingIsDeliveredAfterADeliveryThatFails() {
        assertThatThrownBy(() -> Pipeline.run(
                        upTo(1000),
                        item -> false,
                        () -> item -> () -> {
                            delivered.add(item);
                            Threads.rethrow(item == 5 ? new IOException("full") : null);
                        }))
                .hasMessage("full");
        assertThat(delivered).isEqualTo(range(6));
    }

    @Test
    void aHugeItemIsWorkedOnAloneAndNeitherItNorItsWorkerIsUsedAgain() throws IOException {
        IOFunction<Integer, Integer> source = used -> {
            assertThat(used == null || !isHuge(used)).isTrue();
            return upTo(1000).apply(used);
        };
        Pipeline.run(source, PipelineTest::isHuge, () -> {
            List<Integer> own = new ArrayList<>();
            return item -> {
                assertThat(own).noneMatch(PipelineTest::isHuge);
                own.add(item);
                if (isHuge(item)) {
                    assertThat(delivered).hasSize(item);
                }
                return () -> {
                    delivered.add(item);
                    if (isHuge(item)) {
                        assertThat(taken).hasValue(item + 1);
                    }
                };
            };
        });
        assertThat(delivered).isEqualTo(range(1000));
    }

    private static boolean isHuge(int item) {
        return item % 7 < 2;
    }

    @Test
    void oneItemStartsNoThread() throws IOException {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        IOFunction<Integer, Integer> source = used -> {
            threads.add(Thread.currentThread());
            return upTo(1).apply(used);
        };
        Pipeline.run(source, item -> false, () -> item -> () -> threads.add(Thread.currentThread()));
        assertThat(threads).containsExactly(Thread.currentThread());
    }
}
