"""Each sentence gives the right change or none. The sentences are model-written and model-labelled."""

import re
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowlint.formats.assistant.plain.decide import decide
from knowlint.formats.assistant.plain.sentence import read_request
from knowlint.formats.assistant.schedule import schedule_of
from knowlint.formats.assistant.wording import DeclinedError, language_of


def rule(id, name, tags, action="", **fields):
    return {"id": id, "name": name, "condition_tags": tags.split(), "action_description": action, **fields}


RULES = [
    rule("stretch", "Stretch break", "time==15:30 weekday==1-5", "Suggest a stretch"),
    rule("pills-am", "Morning pills", "time==08:00"),
    rule("pills-pm", "Evening pills", "time==21:00"),
    rule("report", "Friday report", "time==17:00 weekday==5", "Ask about the sales figures"),
    rule("journal", "Journal", "time==22:00", active=False),
    rule("quiet", "Quiet check-in", "last_message_elapsed>10800"),
    rule("r1", "스트레칭 알림", "time==15:20 weekday==1-5"),
    rule("r2", "아침 운동", "time==07:00 weekday==1-5"),
    rule("r3", "저녁 운동", "time==19:00 weekday==6-7"),
    rule("r4", "물 마시기", "time==10:00"),
    rule("r5", "약속 확인", "time==09:00 weekday==1"),
    rule("r6", "일기 쓰기", "time==23:00", active=False),
]


def outcome(sentence):
    """`?` for a question back, and `-` for a message that is not about a rule."""
    try:
        request = read_request(sentence)
        changes = decide(request, RULES) if request else []
    except DeclinedError:
        return "?"
    return "; ".join(map(summary, changes)) or "-"


def summary(change):
    if change.new is None:
        return f"delete {change.old['id']}"
    tags = " ".join(re.sub("time==|weekday==|last_message_elapsed", "", tag) for tag in change.new["condition_tags"])
    if change.old is None:
        return f"+{change.new['name']} {tags}"
    if change.old.get("active") != change.new.get("active"):
        return f"{'on' if change.new['active'] else 'off'} {change.old['id']}"
    return f"{change.old['id']} {tags}"


def cases(table):
    return [tuple(part.strip() for part in line.split("=>")) for line in table.strip().splitlines()]


ADDING = """
remind me to water the plants on weekends at 9am => +Water the plants 09:00 6-7
Remind me at 7:30 pm to call Mom => +Call Mom 19:30
could you please remind me every morning at 7 to meditate? => +Meditate 07:00
every weekday at half past eight in the morning, remind me to check mail => +Check mail 08:30 1-5
At noon on Fridays remind me about the team lunch, thanks! => +The team lunch 12:00 5
add a reminder to take out the bins every Tuesday evening at 8 => +Take out the bins 20:00 2
set up a daily water reminder at 14:00 => +Water 14:00
create a rule to lock the door at 11 at night => +Lock the door 23:00
set a reminder for 6pm to feed the cat => +Feed the cat 18:00
remind me to run Monday through Thursday at 6:15am => +Run 06:15 1-4
remind me to swim on Mon, Wed and Fri at 7 a.m. => +Swim 07:00 1; +Swim 07:00 3; +Swim 07:00 5
remind me to rest Saturday to Monday at quarter to ten pm => +Rest 21:45 6-1
remind me to read every day except Sunday at 9pm => +Read 21:00 1-6
wake me up at six thirty am on workdays => +Wake up 06:30 1-5
remind me to sleep at midnight => +Sleep 00:00
remind me to eat at 12pm => +Eat 12:00
remind me to log off at 12:30am => +Log off 00:30
don't let me forget to floss at 10pm => +Floss 22:00
remind me not to snack at 9pm every night => +Do not snack 21:00
I'd like a reminder to walk for 20 minutes at 5 in the afternoon => +Walk for 20 minutes 17:00
remind me to take 2 tablets at 08:00 => +Take 2 tablets 08:00
remind me to delete old files on Sundays at 4 PM => +Delete old files 16:00 7
remind me at 9am to get some sun => +Get some sun 09:00
check in on me if I haven't messaged for 3 hours => +Check in >10800
평일 오후 3시 반에 스트레칭 알림 넣어줘 => +스트레칭 15:30 1-5
매일 아침 7시에 비타민 먹으라고 알려줘 => +비타민 먹기 07:00
주말 오전 열 시에 청소 알림 추가해 주세요 => +청소 10:00 6-7
매주 화요일 저녁 여덟 시 반에 분리수거 알림 좀 만들어 줄래요? => +분리수거 20:30 2
밤 11시에 불 끄라고 말해줘 => +불 끄기 23:00
밤 12시에 취침 알림 설정해줘 => +취침 00:00
새벽 5시 40분에 깨워 주실 수 있나요? => +기상 05:40
낮 12시에 점심 알림 부탁드립니다 => +점심 12:00
월수금 저녁 7시에 수영 알림 등록해줘 => +수영 19:00 1; +수영 19:00 3; +수영 19:00 5
월요일부터 목요일까지 오전 9시 십오 분에 회의 알림 넣어 주시겠어요? => +회의 09:15 1-4
토요일이랑 일요일 오후 2시에 산책하라고 알려주세요 => +산책하기 14:00 6-7
일요일 빼고 매일 21:30에 영어 공부 알림 걸어줘 => +영어 공부 21:30 1-6
독서 알림을 매일 밤 10시로 설정해줘 => +독서 22:00
평일 아침마다 8시에 출근 준비 리마인드 해줘 => +출근 준비 08:00 1-5
금요일 정오에 주간 보고 알림 만들어줘요 => +주간 보고 12:00 5
평일오후6시에 퇴근알림 넣어줘 => +퇴근 18:00 1-5
밤 10시에 야식 먹지 말라고 알려줘 => +야식 먹지 말기 22:00
오후 4시에 수목원 산책 알림 넣어줘 => +수목원 산책 16:00
3시간 동안 말 없으면 안부 물어봐줘 => +안부 >10800
weekdays 9am: remind me to check the build => +Check the build 09:00 1-5
I'd love a reminder to meditate at 6:30 every morning => +Meditate 06:30
send me the weather every morning at 7 => +The weather 07:00
tell me a joke at 9am every day => +A joke 09:00
let me know at 5pm on Fridays to fill in the timesheet => +Fill in the timesheet 17:00 5
new rule: at 11pm tell me to go to bed => +Go to bed 23:00
remind me to take out the trash Monday nights at 9 => +Take out the trash 21:00 1
from now on remind me to floss at 10pm => +Floss 22:00
from now on remind me to stretch on Saturdays at 10am => +Stretch 10:00 6
오전 11시에 환기 알림 좀 => +환기 11:00
토요일마다 오후 2시에 빨래 알림이 필요해 => +빨래 14:00 6
저녁 8시에 복습 알림 넣어줘 주말은 빼고 => +복습 20:00 1-5
아침 일곱시에 약 먹는 거 잊지 않게 알려줘 => +약 먹기 07:00
앞으로 밤 10시에 양치하라고 알려줘 => +양치하기 22:00
앞으로 오후 5시에 스트레칭 알림 하나 추가해줘 => +스트레칭 17:00
나는 아침 7시에 알람이 필요해 => +기상 07:00
"""

CHANGING = """
move the stretch reminder to 4 => stretch 16:00 1-5
change the stretch break rule to 4am => stretch 04:00 1-5
please reschedule my stretching reminder from 3:30 to 2:45 => stretch 14:45 1-5
change the time of the morning pills reminder to 7:30 => pills-am 07:30
move the evening pills reminder to half past nine => pills-pm 21:30
make the stretch reminder weekends only => stretch 15:30 6-7
make the stretch reminder 5pm instead => stretch 17:00 1-5
switch the stretch rule to every day => stretch 15:30
move the Friday report to Thursday at 4 => report 16:00 4
the stretch reminder should go off at 2pm => stretch 14:00 1-5
push the stretch reminder back by 30 minutes => stretch 16:00 1-5
make the report reminder an hour earlier => report 16:00 5
move my 8am reminder to 9 => pills-am 09:00
set stretch reminder to 4pm => stretch 16:00 1-5
set yoga reminder for 6pm => +Yoga 18:00
turn off the stretch reminder => off stretch
turn the journal reminder back on => on journal
스트레칭 알림을 4시로 바꿔줘 => r1 16:00 1-5
스트레칭 알림 오전 11시 반으로 변경해 주세요 => r1 11:30 1-5
아침 운동 알림을 7시에서 6시로 옮겨줄래? => r2 06:00 1-5
저녁 운동 알림 8시로 해줘 => r3 20:00 6-7
물 마시는 알림 시간을 열한 시로 수정 부탁해요 => r4 11:00
물마시기 알림은 평일에만 울리게 해줘 => r4 10:00 1-5
약속 확인 알림을 월요일에서 수요일로 바꿔줘 => r5 09:00 3
스트레칭 알림 3시 20분 말고 5시로 바꿔줘 => r1 17:00 1-5
스트레칭 알림을 주말 오전 10시로 바꿔 주시겠어요? => r1 10:00 6-7
스트레칭 알림 금요일 빼고 울리게 해줘 => r1 15:20 1-4
스트레칭 알림 40분 늦춰줘 => r1 16:00 1-5
아침 운동 알림 한 시간 앞당겨 주세요 => r2 06:00 1-5
stretch 알림 4시로 바꿔줘 => stretch 16:00 1-5
스트레칭 알림 꺼줘 => off r1
일기 알림 다시 켜줘 => on r6
remind me to stretch at 4pm instead => stretch 16:00 1-5
from now on remind me to journal at 9 => journal 21:00
let's do the stretch reminder at 2pm instead => stretch 14:00 1-5
update the Friday report rule so it fires at 4pm => report 16:00 5
bring the morning pills reminder forward by 15 minutes => pills-am 07:45
the journal reminder is too late, make it 9pm => journal 21:00
can we move the morning pills to 7? => pills-am 07:00
I want the journal reminder to be at 11pm => journal 23:00
스트레칭은 이제 5시에 알려줘 => r1 17:00 1-5
스트레칭 알림 이제 오후 5시에 보내줘 => r1 17:00 1-5
스트레칭 알림 너무 이르니까 5시로 바꿔줘 => r1 17:00 1-5
스트레칭 알림 바꿔줘 4시로 => r1 16:00 1-5
delete the stretch rule on Fridays => stretch 15:30 1-4
change the stretch rule to Monday and Friday => stretch 15:30 1-5 5-1
make the stretch reminder also run on weekends => stretch 15:30
add Saturday to the stretch reminder => stretch 15:30 1-6
스트레칭 알림 금요일은 빼줘 => r1 15:20 1-4
스트레칭 알림 주말에도 울리게 해줘 => r1 15:20
"""

DELETING = """
Would you mind removing the journal rule? => delete journal
delete the stretch break rule => delete stretch
Please remove my Friday report reminder. => delete report
get rid of the pills-am rule => delete pills-am
I don't need the stretch reminder anymore => delete stretch
stop reminding me to stretch => delete stretch
cancel the 9pm reminder => delete pills-pm
delete stretch => delete stretch
delete the 스트레칭 rule => delete r1
stretch 규칙은 이제 필요 없어 => delete stretch
스트레칭 알림 삭제해줘 => delete r1
아침 운동 알림은 지워 주세요 => delete r2
물 마시기 알림 좀 없애줄래? => delete r4
밤 11시 알림 취소해줘 => delete r6
약속 알림 그만 보내줘 => delete r5
we don't need the Friday report rule anymore => delete report
the stretch reminder is annoying, delete it => delete stretch
약속 확인 알림은 더 이상 필요하지 않아요 => delete r5
"""

MORE = """
Add a workout reminder rule at 6pm => +Workout 18:00
저녁 6시에 운동 알림 규칙 추가해줘 => +운동 18:00
wake me at 6:30 => +Wake up 06:30
6시 반에 깨워줘 => +기상 06:30
비나야, 매주 금요일 오후 5시에 회고 알림 넣어줘 => +회고 17:00 5
Hey Vina, remind me every Friday at 5pm to call Sam => +Call Sam 17:00 5
New reminder: yoga, Mon/Tue, 6:15am => +Yoga 06:15 1-2
알림 추가: 월, 화 18:40 수영 => +수영 18:40 1-2
I keep forgetting. Remind me at 9pm to floss => +Floss 21:00
remind me at 3pm to stop and take a break => +Stop and take a break 15:00
every night at 10 ask me how my day was => +How my day was 22:00
2시간 넘게 조용하면 말 걸어줘 => +안부 >7200
No stretch reminder on Fridays => stretch 15:30 1-4
don't remind me to stretch on Fridays => stretch 15:30 1-4
take Wednesday off the stretch reminder => stretch 15:30 1-5 4-2
remind me to stretch on Saturdays too => stretch 15:30 1-6
Also do the stretch reminder on Saturdays => stretch 15:30 1-6
Also, move the report reminder to Thursdays => report 17:00 4
also remind me to call Sam on Saturdays at 5pm => +Call Sam 17:00 6
only remind me to take my morning pills on weekdays => pills-am 08:00 1-5
change the stretch reminder to every day except Sunday => stretch 15:30 1-6
move the report reminder from Friday to Thursday => report 17:00 4
the stretch reminder should be at 4, not 3:30 => stretch 16:00 1-5
stretch reminder at 4pm instead => stretch 16:00 1-5
My meeting moved. Could you push stretch back half an hour? => stretch 16:00 1-5
move the stretch reminder to 4pm and turn off the report reminder => stretch 16:00 1-5; off report
move the stretch reminder to 4 and make it daily => stretch 16:00
keep the morning pills and delete the evening one => delete pills-pm
don't delete the stretch reminder, just pause it => off stretch
start reminding me to journal again => on journal
change the check-in to 5 hours => quiet >18000
check in on me if I haven't written for three hours => +Check in >10800
wait 2 hours before checking in on me => quiet >7200
make the silence rule an hour longer => quiet >14400
물 알림 주말엔 보내지 마 => r4 10:00 1-5
주말 물 알림은 빼줘 => r4 10:00 1-5
약속 확인 알림에 화요일도 추가해줘 => r5 09:00 1-2
스트레칭 알림 금요일 말고 토요일로 바꿔줘 => r1 15:20 1-6 6-4
물 마시기 10시 말고 11시로 => r4 11:00
3시 20분 말고 4시로 바꿔줘 => r1 16:00 1-5
비나야 스트레칭 꺼줘 => off r1
회의가 바뀌었어. 스트레칭은 오후 4시에 알려줘 => r1 16:00 1-5
수요일마다 저녁 6시 반에 전화드리라고 알려줘 => +전화드리기 18:30 3
스트레칭 알림 그만해 => delete r1
스트레칭 알림 지우지 말고 꺼줘 => off r1
아침 운동은 놔두고 저녁 운동은 지워줘 => delete r3
무릎이 아파서 아침 운동 알림 당분간 꺼줘 => off r2
꺼놨던 일기 알림 살려줄래? => on r6
침묵 규칙 5시간으로 바꿔줘 => quiet >18000
말 없을 때 보내는 알림 3시간 말고 1시간 반으로 줄여줘 => quiet >5400
"""

ASKING = """
I go swimming on Tuesdays, remind me at 6pm to pack
I'm away tomorrow. Turn off the stretch reminder
My wife said, delete the stretch reminder
delete the stretch reminder. Just kidding
delete the stretch reminder, actually never mind
move the stretch reminder to 4. Only in summer
move the stretch reminder from 2 to 4
move the morning pills reminder to 9 on weekends
pause the stretch reminder for 2 hours
keep the stretch reminder
the yoga break reminder is annoying, delete it
알바 시간 관련 물 마시기 알림 오후 3시로 해줘
keep the stretch reminder and delete that one
delete the stretch reminder. No, keep the stretch reminder
delete the stretch reminder and the journal one
내일은 쉬니까 스트레칭 알림 꺼줘
물 알림 주말에는 11시로 바꿔줘
스트레칭 알림 지워줘. 아니다 그냥 둬
금요일 오후 4시에 월요일 회의 준비하라고 알려줘
금요일 저녁 6시에 주말 계획 세우라고 알려줘
저녁 6시에 주말 계획 세우라고 알려줘
move the stretch reminder to 4 on Fridays
don't delete the stretch rule
please do not remove the stretch reminder
never move the stretch reminder to 4pm
don't remind me to stretch at 3pm
no need to delete the stretch rule
remind me to run at 7pm, actually don't
delete the pills reminder
move the pills reminder to 9
delete the yoga rule
delete all rules
delete the stretch rule if I ask again
delete the stretch and journal rules
delete every reminder except the stretch one
cancel the stretch reminder for today
cancel the Friday report
remind me to call Sam at 7
remind me to call Sam
remind me at 9am
remind me to stretch at 25:00
remind me to stretch at 3:75pm
remind me to stretch at 15:00 in the morning
remind me tomorrow at 9am to call Sam
remind me next Friday at 9am to call Sam
remind me in 20 minutes to check the oven
remind me to drink every 2 hours from 9am
remind me every other Monday at 9am to water the ferns
remind me to pay rent on the 1st at 9am
remind me to stand at 9am and 3pm
remind me to stand at 9 or 10am
remind me to run at 7am unless it rains
remind me 10 minutes before 3pm to leave
remind me at 9am Tokyo time to call Ken
remind me at 9am to plan for Monday
remind me on Friday night at 1 to sleep
move the stretch reminder to the morning
move the stretch reminder to 9:30
move the stretch reminder to 4pm tomorrow
move the stretch reminder to 4 on Mondays only
only on Fridays, make the stretch reminder an hour earlier
스트레칭 알림 금요일만 5시로 바꿔줘
스트레칭 알림 월요일에만 30분 늦춰줘
물마시기 알림 주말에만 11시로 바꿔줘
물마시기 알림 평일만 9시로 바꿔줘
remind me on Friday at 5pm to call Sam
토요일 오후 2시에 빨래 알림이 필요해
no stretch reminder on Friday
월 오전 9시에 회의 알림 넣어줘
오전 9시에 주 3회 운동 알림 넣어줘
have you set a reminder at 9am to jog?
remind me at 6pm to plan the weekend
오후 3시 스트레칭 알림 보여줘
오후 3시 알림 확인해줘
오후 3시에 스트레칭 알림 안 오게 해줘
스트레칭 알림 지우지 마
스트레칭 알림은 삭제하지 말아 주세요
스트레칭 알림 삭제할 필요 없어
스트레칭 알림 안 지워도 돼
스트레칭 알림 지우면 안 돼
스트레칭 알림을 4시로 바꾸지 마세요
오후 3시에 알림 넣지 마
오후 3시에 커피 알림 안 넣어줘도 돼
운동 알림 삭제해줘
운동 알림을 8시로 바꿔줘
약 알림 지워줘
요가 알림을 5시로 바꿔줘
알림 다 지워줘
스트레칭 알림 오늘만 꺼줘
스트레칭 빼고 알림 전부 삭제해줘
7시에 산책 알림 넣어줘
산책 알림 넣어줘
오후 25시에 산책 알림 넣어줘
내일 오후 3시에 회의 알림 넣어줘
매달 1일 오전 9시에 월세 알림 넣어줘
30분 뒤에 라면 불 끄라고 알려줘
오전 9시랑 오후 3시에 환기 알림 넣어줘
비 오면 오전 8시에 우산 챙기라고 알려줘
오후 3시 10분 전에 회의 알림 넣어줘
금요일 밤 1시에 취침 알림 넣어줘
don't 08:00 깨워
오후 3시에 낮잠 알림이 필요해?
remind me to swim at 4pm instead
delete the evening reminder
저녁 알림 지워줘
delete the time of the stretch reminder
I don't want the stretch reminder at 3:30
스트레칭 알림 평일은 빼줘
스트레칭 알림 시간 삭제해줘
remind me at 9am to water the cactus on odd days
remind me at 8am to run on sunny mornings
remind me at 9am to water the lawn in the summer
remind me at 10pm to sleep for the next two weeks
remind me at 3pm to stretch as long as I'm at the office
remind me at 6pm to call Al three times a day
여름에는 오전 9시에 잔디 물주기 알림 넣어줘
출근할 때 오전 8시에 사원증 알림 넣어줘
월급날 오전 10시에 저축 알림 넣어줘
이틀에 한 번 오후 8시에 화분 알림 넣어줘
엄마한테 오후 6시에 알림 보내줘
"""

NOT_REQUESTS = """
I usually stretch at 4pm on weekdays
I deleted the stretch rule yesterday
the stretch reminder only runs on weekends
the stretch reminder fires on Saturdays too
우리 고양이는 매일 새벽 5시에 날 깨워
스트레칭 알림 일요일에도 울려?
should I delete the stretch rule?
what does the stretch rule do?
remind me what my dentist is called
tell me about the 3pm meeting
delete the old branch
move the sofa to the left
my rule is to never work on Sundays
I don't like loud alarms
나는 매일 아침 7시에 일어나
스트레칭 알림 삭제했어
스트레칭 알림 삭제할까?
스트레칭 알림 필요 없어?
오늘 날씨 알려줘
오후 3시 회의 장소 알려줘
오후 3시에 뭐 있는지 알려줘
커피는 이제 필요 없어
오후 3시에 회의 있다고 팀장님께 알려줘
delete the stretch rule?
do the stretch at 5pm
send me the weather
remind me at 9am to water the plants 안 넣어줘도 돼
"""


@pytest.mark.parametrize(("sentence", "expected"), cases(ADDING) + cases(CHANGING) + cases(DELETING) + cases(MORE))
def test_a_request_gives_the_right_change(sentence, expected):
    assert outcome(sentence) == expected


@pytest.mark.parametrize("sentence", ASKING.strip().splitlines())
def test_a_doubtful_request_gets_a_question(sentence):
    assert outcome(sentence) == "?"


@pytest.mark.parametrize("sentence", NOT_REQUESTS.strip().splitlines())
def test_other_talk_is_left_for_extraction(sentence):
    assert outcome(sentence) == "-"


WORDS = sorted({word for sentence, _ in cases(ADDING) + cases(CHANGING) for word in sentence.split()})


@settings(max_examples=300, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    words=st.lists(st.sampled_from(WORDS), max_size=10),
    frame=st.sampled_from(
        ["don't {}", "please do not {}", "{} 삭제하지 마", "{} 바꾸지 말아 주세요", "{} 안 넣어줘도 돼"]
    ),
)
def test_a_negated_sentence_never_changes_a_rule(words, frame):
    sentence = frame.format(" ".join(words))
    assert "forget" in sentence or outcome(sentence) in ("?", "-")


@settings(max_examples=300, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(words=st.lists(st.sampled_from(sorted({*WORDS, *MORE.split()})), max_size=8))
def test_any_jumble_gets_an_answer_and_only_valid_rules(words):
    sentence = " ".join(words)
    if outcome(sentence) not in ("?", "-"):
        assert all(schedule_of(change.new) for change in decide(read_request(sentence), RULES) if change.new)


def test_decomposed_hangul_reads_the_same():
    assert outcome(unicodedata.normalize("NFD", "스트레칭 알림을 4시로 바꿔줘")) == "r1 16:00 1-5"


@pytest.mark.parametrize(
    ("text", "language"),
    [("remind me to call 민수", "en"), ("stretch break rule 지워줘", "ko"), ("stretch 삭제", "ko"), ("42", "en")],
)
def test_a_borrowed_name_does_not_change_the_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize("sentence", ["스트레칭 알림 잠깐 그만", "stop reminding me to stretch for now"])
def test_what_is_stopped_for_now_is_kept(sentence):
    assert [change.new["active"] for change in decide(read_request(sentence), RULES)] == [False]


def test_one_reminder_on_days_that_lie_apart_changes_as_one(folder):
    def say(sentence):
        assert folder.knowlint("assistant", "say", sentence).code == 0
        return [
            (each["condition_tags"], each["active"]) for each in folder.load("assistant_memory/explicit_rules.json")
        ]

    say("Set a reminder for yoga on Mondays and Fridays at 7am")
    say("move the yoga reminder to 8am")
    assert say("turn off the yoga reminder") == [(["time==08:00", f"weekday=={day}"], False) for day in (1, 5)]
    assert say("delete the yoga reminder") == []
